import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type ErrorCode, hasCode, PermitError } from '../../core/model/errors.ts';
import { clip } from '../../core/model/words.ts';
import { MAX_FILE_BYTES } from '../system/files.ts';
import { type HttpResponse, send } from '../system/http.ts';
import type { Connection } from './connection.ts';

/** GitLab answered, and said no. */
export class Refusal extends PermitError {
  readonly status: number;
  /** In GitLab's own words. */
  readonly reason?: string;

  constructor(code: ErrorCode, message: string, status: number, reason?: string) {
    super(code, message);
    this.status = status;
    this.reason = reason;
  }
}

export type Requester = (method: string, url: URL, json?: string) => Promise<HttpResponse>;

const READ_BACKOFF_MS = [200, 1000, 3000];
const MAX_WAIT_MS = 120_000;
const MAX_REDIRECTS = 5;

/** Retries reads only: a write that failed may have landed, and only its caller can find out. */
export function createRequester(connection: Connection): Requester {
  let notBefore = 0;

  async function attempt(method: string, url: URL, json?: string): Promise<HttpResponse> {
    if (notBefore > Date.now()) await sleep(notBefore - Date.now());
    const { token, jobToken, timeoutMs } = connection;
    const limits = { timeoutMs, maxBytes: MAX_FILE_BYTES };
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(jobToken && { 'job-token': jobToken }),
      ...(json && { 'content-type': 'application/json' }),
    };
    let response = await send(url, { method, headers, body: json, ...limits });
    // Downloads redirect to object storage, whose link is signed and needs no token.
    for (
      let hop = 0, at = url;
      method === 'GET' &&
      response.status < 400 &&
      response.headers.location &&
      response.status >= 300 &&
      hop < MAX_REDIRECTS;
      hop++
    ) {
      at = new URL(response.headers.location, at);
      response = await send(at, limits);
    }
    return response;
  }

  return async (method, url, json) => {
    for (let tries = 0; ; tries++) {
      const backoff = method === 'GET' ? READ_BACKOFF_MS[tries] : undefined;
      const response = await attempt(method, url, json).catch((error: unknown) => {
        if (tries > 0 || backoff === undefined || !hasCode(error, 'NETWORK')) throw error;
      });
      if (response && response.status < 300) return response;
      if (response) {
        const asked = retryAfterMs(response);
        if (asked <= MAX_WAIT_MS) notBefore = Math.max(notBefore, Date.now() + asked);
        const passing = response.status === 429 || response.status >= 500;
        if (!passing || backoff === undefined || asked > MAX_WAIT_MS) throw refusal(connection, method, url, response);
      }
      await sleep(backoff);
    }
  };
}

function retryAfterMs({ headers }: HttpResponse): number {
  const value = headers['retry-after'] ?? '0';
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

function refusal({ host, token, withheld }: Connection, method: string, url: URL, response: HttpResponse): Refusal {
  const { status } = response;
  const said = explanation(response);
  const what = `GitLab answered ${status}${said ? ` (${said})` : ''} to ${method} ${url.pathname.replaceAll('%2F', '/')}`;
  const noToken = withheld ?? 'Set GITLAB_TOKEN to an access token with the read_api and read_repository scopes';
  if (status === 401 && token)
    return new Refusal(
      'UNAUTHORIZED',
      `${what}. Check that GITLAB_TOKEN is valid for ${host} and has not expired.`,
      status,
      said,
    );
  if (status === 401 || status === 403)
    return new Refusal('FORBIDDEN', `${what}. ${token ? "Check the token's scopes and role" : noToken}.`, status, said);
  if (status === 404)
    return new Refusal(
      'NOT_FOUND',
      `${what}. ${token ? 'Check the address, and that the token may see it' : `Check the address. ${noToken}`}.`,
      status,
      said,
    );
  const next =
    status === 429 || status >= 500
      ? ' Try again later.'
      : status < 400
        ? ' Check GITLAB_HOST and the project path.'
        : '';
  return new Refusal('GITLAB_FAILED', `${what}.${next}`, status, said);
}

const ErrorBody = z.object({ message: z.unknown().optional(), error: z.unknown().optional() });

function explanation({ headers, body }: HttpResponse): string | undefined {
  if (!headers['content-type']?.includes('json')) return undefined;
  try {
    const { message, error } = ErrorBody.parse(JSON.parse(body.toString()));
    const said = message ?? error;
    return clip(typeof said === 'string' ? said : JSON.stringify(said), 200);
  } catch {
    return undefined;
  }
}
