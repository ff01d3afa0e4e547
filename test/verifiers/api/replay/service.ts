/** An order service with sign-in, random ids and times. */
export const SERVICE = `
const { randomUUID } = require('node:crypto');
const token = randomUUID();
const orders = new Map();
const order = (item) => ({
  id: randomUUID(),
  item,
  total: Math.random() * 100,
  currency: 'EUR',
  placedAt: new Date().toISOString(),
  coupon: orders.size % 2 ? 'SPRING' : null,
});
require('node:http').createServer(async (request, response) => {
  const send = (status, body) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const [, resource, id] = request.url.split('/');
  if (resource === 'login') return send(200, { token, expires: Date.now() + 60000 });
  if (request.headers.authorization !== 'Bearer ' + token) return send(401, { error: 'sign in' });
  if (request.method === 'POST') {
    const placed = order((await require('node:stream/consumers').json(request)).item);
    orders.set(placed.id, placed);
    return send(201, { id: placed.id });
  }
  if (!id) return send(200, { count: orders.size, byId: Object.fromEntries([...orders].map(([key, { item }]) => [key, { item }])) });
  if (!orders.has(id)) return send(404, { error: 'no such order' });
  if (request.method === 'GET') return send(200, orders.get(id));
  orders.delete(id);
  response.writeHead(204).end();
}).listen(process.env.PORT);
`;

export const REQUESTS = `@auth = Bearer {{login.response.body.$.token}}

# @name login
POST {{baseUrl}}/login

###
# @name placed
POST {{baseUrl}}/orders
Authorization: {{auth}}

{"item": "tea"}

###
GET {{baseUrl}}/orders
Authorization: {{auth}}

###
@id = {{placed.response.body.$.id}}
GET {{baseUrl}}/orders/{{id}}
Authorization: {{auth}}

###
DELETE {{baseUrl}}/orders/{{id}}
Authorization: {{auth}}
`;
