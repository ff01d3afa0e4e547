import { request as forward } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { listen } from './dispatch.ts';

/** A forward proxy, plain and CONNECT, that reaches these loopback origins and refuses every other target. */
export async function startProxy(origins: string[]) {
  const ports = new Map(origins.map((origin) => [new URL(origin).host, Number(new URL(origin).port)]));
  const requests: { method: string; target: string; allowed: boolean }[] = [];
  const tunnels = new Set<Duplex>();
  const { server, url, close } = await listen();

  server.on('request', (incoming, response) => {
    const { method = 'GET', url: target = '', headers } = incoming;
    const [, host = '', path] = /^http:\/\/([^/]+)(.*)$/.exec(target) ?? [];
    const port = ports.get(host);
    requests.push({ method, target, allowed: port !== undefined });
    if (!port) return void response.writeHead(403).end();
    const upstream = forward({ host: '127.0.0.1', port, method, path, headers, agent: false }, (answer) => {
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    incoming.pipe(upstream.on('error', () => response.destroy()));
    response.on('close', () => upstream.destroy());
  });

  server.on('connect', ({ url: target = '' }, client, head) => {
    const port = ports.get(target);
    requests.push({ method: 'CONNECT', target, allowed: port !== undefined });
    tunnels.add(client.on('error', () => client.destroy()));
    if (!port) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const upstream = connect(port, '127.0.0.1', () => {
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      upstream.write(head);
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.destroy());
    client.on('close', () => upstream.destroy());
  });

  const variables = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'].map((name) => [name, url]);
  return {
    url,
    requests,
    /** Sends a child process's traffic through the proxy, loopback included. */
    env: { ...Object.fromEntries(variables), NO_PROXY: '', no_proxy: '' } as Record<string, string>,
    close() {
      for (const tunnel of tunnels) tunnel.destroy();
      return close();
    },
  };
}
