import { decodeText } from '../../../core/formats/text.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { clip } from '../../../core/model/words.ts';
import { readHar } from './har.ts';
import { readHttpFile } from './http-file.ts';
import { type ListedRequest, originOf, ownOrigins, pathAndQueryOf } from './request.ts';
import { withConstants } from './variables.ts';

const MAX_REQUESTS = 1000;
/** Stands for the application until it has a port. */
export const APPLICATION = 'http://localhost:0000';

export interface ScriptedRequest extends Omit<ListedRequest, 'body'> {
  /** Its method and path. The query is left out, since it can hold a token. */
  label: string;
  body: (string | Buffer)[];
}

/** The requests to send, in order. */
export interface Script {
  file: string;
  requests: ScriptedRequest[];
  variables?: ReadonlyMap<string, string>;
  /** The addresses whose requests are left out. */
  foreign: string[];
}

/** `readBeside` gives a file by its path from the folder of `file`. */
export async function readScript(
  file: string,
  bytes: Buffer,
  readBeside: (path: string) => Promise<Buffer>,
): Promise<Script> {
  const text = decodeText(bytes);
  const list = /\.har$/i.test(file) || /^\s*\{\s*"/.test(text) ? readHar(text, file) : readHttpFile(text, file);
  const variables = list.variables && withoutAddress(list.variables);
  const listed = list.requests.map((request) => ({
    ...request,
    url: variables ? withConstants(request.url, variables) : request.url,
    label: clip(`${request.method} ${pathAndQueryOf(request.url).replace(/\?.*/s, '') || '/'}`, 200),
  }));
  const origins = listed.map(({ url }) => originOf(url));
  const own = ownOrigins(origins);
  const kept = listed.filter(({ url }) => own.has(originOf(url)));
  if (kept.length === 0) throw new PermitError('UNREADABLE', `${file} holds no request to an API.`);
  if (kept.length > MAX_REQUESTS)
    throw new PermitError('TOO_LARGE', `${file} holds more than ${MAX_REQUESTS} requests. Keep one of each kind.`);

  const requests: ScriptedRequest[] = [];
  for (const request of kept) {
    const body = await Promise.all(
      request.body.map((part) => (typeof part === 'string' ? part : readBeside(part.file))),
    );
    requests.push({ ...request, url: pathAndQueryOf(request.url), body });
  }
  const foreign = new Set(
    origins.filter((origin) => !own.has(origin)).map((origin) => origin.replace(/^.*(@|\/\/)/, '')),
  );
  return { file, requests, variables, foreign: [...foreign] };
}

/** A file may define `baseUrl` for its editor. Its address gives way to the application's, and its path stays. */
function withoutAddress(variables: ReadonlyMap<string, string>): Map<string, string> {
  const defined = withConstants(variables.get('baseUrl') ?? '', variables);
  const prefix = defined.slice(originOf(defined).length);
  return new Map(variables).set('baseUrl', `${APPLICATION}${prefix}`);
}
