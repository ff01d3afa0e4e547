import { messageOf, PermitError } from '../../core/model/errors.ts';
import { skipWasmOptimiser } from './wasm.ts';

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  timeoutMs: number;
  maxBytes: number;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

type Fetch = (url: URL, init: RequestInit) => Promise<Response>;
let transport: Promise<Fetch> | undefined;

/** Node's own fetch ignores the proxy variables. Undici honours them, and is loaded only when one is set. */
async function chooseTransport(): Promise<Fetch> {
  const { HTTPS_PROXY, https_proxy, HTTP_PROXY, http_proxy } = process.env;
  if (!(HTTPS_PROXY || https_proxy || HTTP_PROXY || http_proxy)) return fetch;
  // The entry that Node builds its own fetch from. The main one adds a tenth to the start of a flow's step.
  const { default: undici } = await import('undici/index-fetch.js');
  const dispatcher = new undici.EnvHttpProxyAgent();
  return (url, init) => (undici.fetch as unknown as Fetch)(url, { ...init, dispatcher } as unknown as RequestInit);
}

/** One request, read whole. A redirect is returned, not followed: the caller decides what may go with it. */
export async function send(url: URL, { timeoutMs, maxBytes, ...init }: HttpRequest): Promise<HttpResponse> {
  transport ??= chooseTransport();
  try {
    const sent = (await transport)(url, {
      ...init,
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    // No sooner, as Node's own modules load more slowly once a flag has changed.
    skipWasmOptimiser();
    const response = await sent;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxBytes)
        throw new PermitError(
          'TOO_LARGE',
          `The answer from ${url.host} is over the limit of ${Math.round(maxBytes / 2 ** 20)} MB.`,
        );
      chunks.push(chunk);
    }
    return { status: response.status, headers: Object.fromEntries(response.headers), body: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof PermitError) throw error;
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    // The error's own message can quote a header, and so the token.
    const why =
      name === 'TimeoutError' ? `no answer in ${timeoutMs / 1000} s` : cause ? (cause.code ?? messageOf(cause)) : name;
    throw new PermitError(
      'NETWORK',
      `Could not reach ${url.host} (${why}). Check the address, the network and HTTPS_PROXY.`,
    );
  }
}
