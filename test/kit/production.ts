import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Answer = (response: ServerResponse, path: string) => void;

/** A real HTTP service on loopback that plays production. Call `close()` when done. */
export async function startProduction() {
  let answer: Answer = (response) => response.writeHead(503).end();
  const requests: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    answer(response, request.url!);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const answerWith = (next: Answer) => {
    answer = next;
  };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/version`,
    requests,
    answerWith,
    /** Answers `{ build: { commit } }`. */
    serve: (commit: string) => answerWith((response) => response.end(JSON.stringify({ build: { commit } }))),
    fail: (status: number) => answerWith((response) => response.writeHead(status).end('Bad Gateway')),
    hangUp: () => answerWith((response) => response.destroy()),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
