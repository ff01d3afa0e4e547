/** An answer that is not a success. The services throw it too, so a test that asks for the impossible fails loudly. */
export class Refusal extends Error {
  status: number;
  body: object;

  constructor(status: number, body: string | object) {
    super(`GitLab answered ${status}: ${JSON.stringify(body)}`);
    this.status = status;
    this.body = typeof body === 'string' ? { message: body } : body;
  }
}

export const unauthorized = () => new Refusal(401, '401 Unauthorized');
export const forbidden = (reason?: string) => new Refusal(403, reason ? `403 Forbidden - ${reason}` : '403 Forbidden');
export const notFound = (what?: string) => new Refusal(404, what ? `404 ${what} Not Found` : '404 Not found');
export const badParameter = (error: string) => new Refusal(400, { error });

export function found<T>(value: T | undefined | null, what?: string): T {
  if (value === undefined || value === null) throw notFound(what);
  return value;
}
