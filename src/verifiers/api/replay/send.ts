import { decodeText } from '../../../core/formats/text.ts';
import { hasCode, messageOf, PermitError } from '../../../core/model/errors.ts';
import type { Application } from '../../running/application.ts';
import { exchange, type Incoming, type Outgoing } from '../../running/exchange.ts';
import type { Answer } from './compare.ts';
import { pathAndQueryOf } from './request.ts';
import { APPLICATION, type Script, type ScriptedRequest } from './script.ts';
import { filledIn } from './variables.ts';

/** These describe one connection, and not the request. */
const OF_THE_CONNECTION = /^(host|connection|content-length|transfer-encoding|accept-encoding|upgrade|te|expect)$/;

/** Sends the requests in order, with cookies kept as an editor keeps them. One that lacks a value has no answer. */
export async function sendAll(
  { file, requests, variables }: Script,
  { name: side, origin, signal }: Application,
  timeoutSeconds: number,
): Promise<(Answer | undefined)[]> {
  const responses = new Map<string, (Incoming & Answer) | undefined>();
  const cookies = new Map<string, string>();
  const fill = (text: string): string =>
    variables ? filledIn(text, { variables, responses }).replaceAll(APPLICATION, origin) : text;
  const answers: (Answer | undefined)[] = [];
  for (const request of requests) {
    const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
    try {
      const incoming = await exchange(origin, outgoingOf(request, fill, cookies), AbortSignal.any([signal, deadline]));
      const answer = answerOf(incoming);
      for (const cookie of incoming.headers['set-cookie'] ?? []) keepCookie(cookies, cookie.replace(/;.*/, ''));
      if (request.name) responses.set(request.name, { ...incoming, ...answer });
      answers.push(answer);
    } catch (cause) {
      if (hasCode(cause, 'NOT_FOUND')) {
        if (request.name) responses.set(request.name, undefined);
        answers.push(undefined);
        continue;
      }
      const why = deadline.aborted
        ? `no answer within ${timeoutSeconds} s. Mend that, or raise --timeout`
        : messageOf(cause);
      const place = request.line ? `${file}:${request.line}` : file;
      throw new PermitError('COMMAND_FAILED', `${request.label} (${place}) failed on ${side}: ${why}.`, { cause });
    }
  }
  return answers;
}

function outgoingOf(request: ScriptedRequest, fill: (text: string) => string, jar: Map<string, string>): Outgoing {
  const listed = request.headers.filter(([name]) => !OF_THE_CONNECTION.test(name));
  const headers = Object.fromEntries(listed.map(([name, value]) => [name, fill(value)]));
  // The session that this run began replaces the one that was recorded.
  const cookies = new Map<string, string>();
  for (const cookie of [...(headers.cookie?.split(';') ?? []), ...jar.values()]) keepCookie(cookies, cookie.trim());
  if (cookies.size > 0) headers.cookie = [...cookies.values()].join('; ');
  const [, user, password] = /^Basic ([^\s:]+)[ :](.+)$/i.exec(headers.authorization ?? '') ?? [];
  if (user) headers.authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  const parts = request.body.map((part) => (typeof part === 'string' ? Buffer.from(fill(part)) : part));
  return {
    method: request.method,
    path: pathAndQueryOf(fill(request.url))
      .replace(/^\/?/, '/')
      .replace(/[^!-~]+/g, encodeURIComponent),
    headers: { accept: '*/*', ...headers },
    body: parts.length > 0 ? Buffer.concat(parts) : undefined,
  };
}

function keepCookie(cookies: Map<string, string>, pair: string): void {
  cookies.set(pair.replace(/=.*/, ''), pair);
}

function answerOf({ status, headers, body }: Incoming): Answer {
  const mediaType = headers['content-type']?.replace(/;.*/, '').trim().toLowerCase() ?? 'none';
  try {
    // Small services often send JSON under another type, or none.
    const json: unknown = JSON.parse(decodeText(body));
    return { status, mediaType, json: mediaType.includes('json') || json instanceof Object ? json : undefined };
  } catch {
    return { status, mediaType };
  }
}
