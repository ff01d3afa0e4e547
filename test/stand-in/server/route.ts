import type { IncomingHttpHeaders } from 'node:http';
import { badParameter, forbidden, found } from '../errors.ts';
import type { Writer } from '../services/quick-actions.ts';
import { type Caller, type Group, type Instance, type Project, ROLES, type Role, type User } from '../state.ts';

export interface Request {
  gl: Instance;
  url: URL;
  headers: IncomingHttpHeaders;
  /** Query, body and path parameters together, as Grape gives them. */
  params: Record<string, any>;
  caller?: Caller;
  /** Undefined only on a route that is open to `anon`. */
  user: User;
  /** On routes under `/projects/:id`. */
  project: Project;
  /** On routes under `/groups/:id`. */
  group: Group;
  role: number;
}

export class Reply {
  status: number;
  /** Bytes are sent as they are; anything else as JSON. */
  body: unknown;
  headers: Record<string, string>;

  constructor(status: number, body?: unknown, headers: Record<string, string> = {}) {
    this.status = status;
    this.body = body;
    this.headers = headers;
  }
}

export interface Route {
  method: string;
  pattern: RegExp;
  openTo: string[];
  handle: (request: Request) => unknown;
}

/**
 * `route('GET /projects/:id/jobs/:job_id/artifacts/*path', 'flow job anon', handler)`.
 * The second argument says who besides an access token may call it. A plain result is a 200, or 201 for a POST.
 */
export function route(signature: string, openTo: string, handle: Route['handle']): Route {
  const [method, path] = signature.split(' ') as [string, string];
  const source = path.replace(/:(\w+)/g, '(?<$1>[^/]+)').replace(/\*(\w+)/, '(?<$1>.+)');
  return { method, pattern: new RegExp(`^${source}/?$`), openTo: openTo.split(' '), handle };
}

export function needRole({ role }: Request, least: Role) {
  if (role < ROLES[least]) throw forbidden();
}

export function required({ params }: Request, ...names: string[]) {
  const missing = names.filter((name) => params[name] === undefined);
  if (missing.length > 0) throw badParameter(missing.map((name) => `${name} is missing`).join(', '));
}

export function oneOf({ params }: Request, name: string, values: string[], fallback?: string): string | undefined {
  if (params[name] === undefined) return fallback;
  if (!values.includes(params[name])) throw badParameter(`${name} does not have a valid value`);
  return params[name];
}

export const flag = (value: unknown) => (value === undefined ? undefined : /^(true|1|yes|on)$/i.test(String(value)));

/** An array, or names separated by commas. */
export const list = (value: unknown): string[] =>
  [value ?? []]
    .flat()
    .flatMap((each) => String(each).split(','))
    .map((each) => each.trim())
    .filter(Boolean);

/** A filter that lets everything through when it was not given. */
export const matches = (wanted: unknown, value: unknown) => wanted === undefined || String(wanted) === String(value);

/** Applies `<prefix>_after` and `<prefix>_before`, both inclusive. */
export function inPeriod({ params }: Request, prefix: string, time: string | undefined) {
  const [after, before] = ['after', 'before'].map((edge) => {
    const value = params[`${prefix}_${edge}`];
    if (value !== undefined && Number.isNaN(Date.parse(value))) throw badParameter(`${prefix}_${edge} is invalid`);
    return value === undefined ? undefined : Date.parse(value);
  });
  const at = Date.parse(time ?? '');
  return (after === undefined || at >= after) && (before === undefined || at <= before);
}

/** Applies `order_by` (the first key is the default) and `sort`. */
export function ordered<T extends { id: number }>(
  request: Request,
  items: T[],
  keys: Record<string, (item: T) => any>,
) {
  const key = keys[oneOf(request, 'order_by', Object.keys(keys), Object.keys(keys)[0])!]!;
  const direction = oneOf(request, 'sort', ['asc', 'desc'], 'desc') === 'asc' ? 1 : -1;
  return items.toSorted((a, b) => direction * (key(a) < key(b) ? -1 : key(a) > key(b) ? 1 : a.id - b.id));
}

const MAX_COUNT = 10_000;

/** One page with GitLab's offset headers. Without `totals`, a full page always links to a next one. */
export async function paginate<T>(
  request: Request,
  items: T[],
  present: (item: T) => unknown = (item) => item,
  totals = true,
) {
  const page = Math.max(1, Number(request.params.page) || 1);
  const perPage = Math.min(100, Math.max(0, Number(request.params.per_page)) || 20);
  const shown = items.slice((page - 1) * perPage, page * perPage);
  const last = Math.max(1, Math.ceil(items.length / perPage));
  const counted = totals && items.length <= MAX_COUNT;
  const next = (totals ? page < last : shown.length === perPage) ? page + 1 : undefined;
  const prev = page > 1 ? page - 1 : undefined;
  const links = Object.entries({ prev, next, first: 1, last: counted ? last : undefined }).flatMap(([rel, number]) => {
    const url = new URL(request.url);
    url.searchParams.set('page', String(number));
    url.searchParams.set('per_page', String(perPage));
    return number ? `<${url}>; rel="${rel}"` : [];
  });
  const body = [];
  for (const item of shown) body.push(await present(item));
  return new Reply(200, body, {
    link: links.join(', '),
    'x-page': String(page),
    'x-per-page': String(perPage),
    'x-next-page': String(next ?? ''),
    'x-prev-page': String(prev ?? ''),
    ...(counted && { 'x-total': String(items.length), 'x-total-pages': String(last) }),
  });
}

export const mergeRequestOf = ({ project, params }: Request) =>
  found(project.mergeRequests.find((mr) => String(mr.iid) === params.iid));

export const issueOf = ({ project, params }: Request) =>
  found(project.issues.find((issue) => String(issue.iid) === params.iid));

export const writerOf = ({ user, caller, params }: Request): Writer => ({
  user,
  isFlow: caller?.kind === 'flow',
  headSha: params.merge_request_diff_head_sha,
});

/** A route for a Maintainer with an access token. */
export const managing = (signature: string, handle: Route['handle']) =>
  route(signature, '', (request) => {
    needRole(request, 'maintainer');
    return handle(request);
  });

export const withId = <T extends { id: number }>(items: T[], id: string, what?: string) =>
  found(
    items.find((item) => String(item.id) === id),
    what,
  );

export function removeFrom<T>(items: T[], item: T) {
  items.splice(items.indexOf(item), 1);
  return new Reply(204);
}

/** A GraphQL request. */
export interface Operation extends Request {
  query: string;
  /** A field's argument, whether written in the query or passed as a variable. */
  argument(field: string, name: string): any;
}
