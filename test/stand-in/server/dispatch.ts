import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../errors.ts';
import type { Instance } from '../state.ts';
import { answerApi, apiCaller, parseBody } from './api.ts';
import type { Control, Fault, LoggedRequest } from './control.ts';
import { answerGit, GIT_PATH, gitCaller, requestedChanges } from './git-http.ts';
import { Reply, type Route } from './route.ts';

export async function listen(server: Server = createServer()) {
  // A busy test must not find its connection closed just as it reuses it.
  server.keepAliveTimeout = 600_000;
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

export function send(response: ServerResponse, { status, body, headers }: Reply) {
  const isJson = body !== undefined && !(body instanceof Uint8Array);
  const bytes = isJson ? Buffer.from(JSON.stringify(body)) : ((body as Uint8Array | undefined) ?? Buffer.alloc(0));
  response.writeHead(status, {
    ...(isJson && { 'content-type': 'application/json' }),
    ...headers,
    'content-length': bytes.length,
  });
  response.end(bytes);
}

function faultReply({ with: status, retryAfter = 1, body }: Fault) {
  const code = status as number;
  const title = `${code} ${STATUS_CODES[code]}`;
  const headers: Record<string, string> = code === 429 ? { 'retry-after': String(retryAfter) } : {};
  // The rate limiter and the load balancer answer for GitLab, and not in JSON.
  const content =
    body ?? (code === 429 ? 'Retry later\n' : code > 500 ? `<html><title>${title}</title></html>` : { message: title });
  if (typeof content !== 'string') return new Reply(code, content, headers);
  return new Reply(code, Buffer.from(content), {
    ...headers,
    'content-type': content.startsWith('<') ? 'text/html' : 'text/plain',
  });
}

async function readRequest(gl: Instance, routes: Route[], incoming: IncomingMessage) {
  const { method = 'GET', headers } = incoming;
  const url = new URL(gl.url + incoming.url!.replace(/^https?:\/\/[^/]+/, ''));
  const bytes = await buffer(incoming);
  const isGit = GIT_PATH.test(url.pathname);
  const caller = (isGit ? gitCaller : apiCaller)(gl, headers);
  const user = typeof caller === 'object' ? caller.user.username : undefined;
  const common = { method, path: url.pathname, query: Object.fromEntries(url.searchParams), headers, user };
  if (isGit) {
    const refs = url.pathname.endsWith('/git-receive-pack') ? requestedChanges(bytes) : [];
    const logged: LoggedRequest = { ...common, kind: 'git', body: { refs }, write: refs.length > 0 };
    return { logged, answer: () => answerGit(gl, method, url, headers, bytes) };
  }
  const body = await parseBody(headers, bytes);
  const write =
    url.pathname === '/api/graphql' ? /^\s*mutation\b/m.test(body?.query ?? '') : !['GET', 'HEAD'].includes(method);
  const logged: LoggedRequest = { ...common, kind: 'api', body, write };
  return { logged, answer: () => answerApi(gl, routes, { method, url, headers, body, write }) };
}

function asReply(error: unknown) {
  if (error instanceof Refusal) return new Reply(error.status, error.body);
  throw error;
}

/** One request: the log, hooks before, the work, hooks after, and the answer or a fault in its place. */
export async function dispatch(
  gl: Instance,
  control: Control,
  routes: Route[],
  incoming: IncomingMessage,
  response: ServerResponse,
) {
  const { logged, answer } = await readRequest(gl, routes, incoming);
  const rules = control.admit(logged);
  const fault = rules.find((rule) => rule.fault)?.fault;
  for (const rule of rules) await rule.before?.(logged);
  const runs = fault ? fault.when === 'after' : true;
  let reply = runs ? await answer().catch(asReply) : undefined;
  logged.status = fault?.with ?? reply!.status;
  for (const rule of rules) await rule.after?.(logged);
  if (fault?.with === 'hang') return;
  if (fault?.with === 'drop') return void response.destroy();
  if (fault) reply = faultReply(fault);
  response.setHeader('date', new Date(gl.clock.now()).toUTCString());
  send(response, reply!);
}
