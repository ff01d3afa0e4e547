import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { PermitError } from '../../core/model/errors.ts';

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

export interface Outgoing {
  method: string;
  /** With its query. */
  path: string;
  headers?: Record<string, string>;
  body?: Buffer;
}

export interface Incoming {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** One request to a started application. No proxy, redirect or text of the request can lead it to another address. */
export async function exchange(origin: string, outgoing: Outgoing, signal: AbortSignal): Promise<Incoming> {
  const { method, path, body } = outgoing;
  const headers = { ...outgoing.headers, ...(body && { 'content-length': body.length }) };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(origin, { method, path, headers, signal, agent: false }, resolve).on('error', reject).end(body);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) throw new PermitError('TOO_LARGE', 'the answer is over the limit of 16 MB');
    chunks.push(chunk);
  }
  return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) };
}
