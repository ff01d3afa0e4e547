import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, expect, it } from 'vitest';
import { readScript } from '../../../../src/verifiers/api/replay/script.ts';
import { sendAll } from '../../../../src/verifiers/api/replay/send.ts';

const received: { line: string; headers: object; body: string }[] = [];
const server = createServer(async (request, response) => {
  received.push({ line: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) });
  if (request.url === '/hangs') return;
  if (request.url === '/moved') response.writeHead(302, { location: '/followed' }).end();
  else
    response
      .writeHead(200, { 'set-cookie': 'session=new; Path=/', location: '/orders/7' })
      .end('{"users":[{"token":"t1"}]}');
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
afterAll(() => server.close().closeAllConnections());

async function sent(content: string | Buffer, file = 'api.http', seconds = 30) {
  received.length = 0;
  const script = await readScript(file, Buffer.from(content), async (path) => Buffer.from(`[${path}]`));
  await sendAll(script, { name: 'base', origin, signal: new AbortController().signal }, seconds);
  return received;
}

const SAVED = `@baseUrl = http://localhost:3000/v1
@size = 20

### Sign in
# @name login
POST {{baseUrl}}/login HTTP/1.1
Content-Type: application/json
// X-Old: 1

{
  "size": {{ size }}
}

> {% client.log("done");
%}
<> 2026-01-01T120000.200.json

###
@token = {{login.response.body.$.users[0].token}}
get {{baseUrl}}/orders
    ?size={{size}}
    &q=blå bær
Authorization: Bearer {{token}}

# the end
###
`;

it.each([
  ['clean', Buffer.from(SAVED)],
  ['with a byte order mark and CRLF', Buffer.from(`\uFEFF${SAVED.replaceAll('\n', '\r\n')}`)],
  ['in UTF-16', Buffer.from(`\uFEFF${SAVED}`, 'utf16le')],
])('sends an .http file that is %s', async (_, bytes) => {
  expect(await sent(bytes)).toMatchObject([
    { line: 'POST /v1/login', headers: { 'content-type': 'application/json' }, body: '{\n  "size": 20\n}' },
    {
      line: 'GET /v1/orders?size=20&q=bl%C3%A5%20b%C3%A6r',
      headers: { authorization: 'Bearer t1', cookie: 'session=new' },
      body: '',
    },
  ]);
});

it.each<[string, object]>([
  ['{{baseUrl}}', { line: 'GET /' }],
  ['GET /a\nHost: shop.invalid', { line: 'GET /a', headers: { host: new URL(origin).host } }],
  ['@host = shop.invalid\nGET https://{{host}}/a#top', { line: 'GET /a' }],
  ['GET {{host}}/a', { line: 'GET /a' }],
  ['GET {{baseUrl}}//shop.invalid/a', { line: 'GET //shop.invalid/a' }],
  ['GET /moved', { line: 'GET /moved' }],
  ['GET /a\nAuthorization: Basic me secret', { headers: { authorization: 'Basic bWU6c2VjcmV0' } }],
  ['DELETE /a\nOrigin: {{baseUrl}}\n\n< ./body.json', { headers: { origin }, body: '[./body.json]' }],
  ['POST /a\nContent-Type: application/x-www-form-urlencoded\n\na=1\n  &b=2\n', { body: 'a=1&b=2' }],
  [
    'POST /a\nContent-Type: multipart/form-data; boundary=b\n\n--b\n\n< a.png\n--b--',
    { body: '--b\r\n\r\n[a.png]\r\n--b--' },
  ],
  ['POST /a\n\n{{$guid}} {{$randomInt 5 6}}', { body: expect.stringMatching(/^[\da-f-]{36} 5$/) }],
  ['# @name a\nPOST /a\n###\nGET {{baseUrl}}{{a.response.headers.Location}}', { line: 'GET /orders/7' }],
  ['POST /a\nContent-Type: application/json\n\n{\n  // "a": 1,\n"b": 2}', { body: '{\n"b": 2}' }],
  ['POST /a\nContent-Type: text/markdown\n\nHi\n# Title\nBye', { body: 'Hi\n# Title\nBye' }],
  ['POST /a\n\n{{b}}\n\n@b = 2\n###', { body: '2' }],
  ['GET /a\n@b = 2\n###\nGET /{{b}}', { line: 'GET /2' }],
  ['GET {{baseUrl}}/a\n###\nGET https://payments.invalid/b', { line: 'GET /a' }],
])('ends %j with %j', async (content, last) => {
  expect((await sent(content)).at(-1)).toMatchObject(last);
});

it.each([
  ['# nothing\n', 'api.http holds no request'],
  ['GET /a\n###\nFETCH a', 'api.http:3: expected a request'],
  ['POST /a\n{"a": 1}', 'api.http:2: expected a header'],
  ['GET /a\n\nGET /b', 'api.http:3: expected ### between two requests'],
  ['GET /a\nX-Key: {{key}}', '(api.http:1) failed on base: {{key}} has no value'],
  ['POST /a\n\n<@ ./body.json', 'api.http:3: expected < FILE'],
  ['@a = {{a}}\nGET /{{a}}', '{{a}} is defined by itself'],
  ['GET /{{logn.response.body.$.id}}', 'no earlier request is named logn'],
  ['GET /a\n###\n'.repeat(1001), 'more than 1000 requests'],
  ['{"log": {\n"entries": [', 'api.http:2: not valid JSON (Unexpected end of JSON input). Correct the HAR file'],
  ['{"log": {"entries": [\n{"request": {"method": "GET"}}\n]}}', 'api.http:2: log.entries.0.request.url is missing'],
])('refuses a file with a fault, %#', (content, message) => expect(sent(content)).rejects.toThrow(message));

it('gives up on a request that hangs', () =>
  expect(sent('GET /hangs', 'api.http', 0.1)).rejects.toThrow(
    'GET /hangs (api.http:1) failed on base: no answer within 0.1 s',
  ));

it("sends a recording's requests to its own API, without the assets", async () => {
  const entry = (url: string, mimeType: string, request = {}) => ({
    request: { method: 'GET', url, headers: [], ...request },
    response: { content: { mimeType } },
  });
  const headers = Object.entries({
    ':path': '/',
    'If-None-Match': '"1"',
    Cookie: 'session=old; theme=dark',
    'Content-Length': '99',
  });
  const entries = [
    entry('https://shop.invalid/api/login', 'application/json'),
    entry('https://shop.invalid/assets/app-3f2a.js', 'x-unknown'),
    entry('https://shop.invalid/logo', 'image/png'),
    entry('https://analytics.invalid/collect', 'application/json'),
    entry('https://shop.invalid/api/orders?x=1', 'application/json', {
      method: 'POST',
      headers: headers.map(([name, value]) => ({ name, value })),
      postData: { mimeType: 'text/plain', text: '{{literal}}' },
    }),
  ];
  const requests = await sent(JSON.stringify({ log: { entries } }), 'shop.har');
  expect(requests).toMatchObject([
    { line: 'GET /api/login' },
    {
      line: 'POST /api/orders?x=1',
      headers: { cookie: 'session=new; theme=dark', 'content-type': 'text/plain' },
      body: '{{literal}}',
    },
  ]);
  expect(requests[1]!.headers).not.toHaveProperty('if-none-match');
});
