import type { IncomingHttpHeaders } from 'node:http';
import { badParameter, forbidden, notFound, Refusal, unauthorized } from '../errors.ts';
import { callerRole, canSee } from '../services/access.ts';
import { groupMembers, projectsIn } from '../services/groups.ts';
import type { Caller, Instance } from '../state.ts';
import { Reply, type Request, type Route } from './route.ts';

function fromPairs(pairs: URLSearchParams) {
  const params: Record<string, any> = {};
  for (const [key, value] of pairs) {
    const [, name, inner] = /^(.*?)(?:\[(\w*)\])?$/s.exec(key) as any;
    if (inner === undefined) params[name] = value;
    else params[name] = inner ? { ...params[name], [inner]: value } : [...(params[name] ?? []), value];
  }
  return params;
}

/** Undefined when the body is not what its content type says. */
export async function parseBody(headers: IncomingHttpHeaders, body: Buffer): Promise<Record<string, any> | undefined> {
  const type = headers['content-type'] ?? '';
  if (body.length === 0) return {};
  try {
    if (type.includes('json')) return JSON.parse(body.toString());
    const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData();
    return fromPairs(form as any);
  } catch {
    return undefined;
  }
}

/** The token's owner. Each kind of token works only in its own headers. */
export function apiCaller(gl: Instance, headers: IncomingHttpHeaders): Caller | 'invalid' | undefined {
  const offers = [
    [headers['private-token'], ['access']],
    [/^Bearer (.*)/i.exec(headers.authorization ?? '')?.[1], ['access', 'flow']],
    [headers['job-token'], ['job']],
  ] as [string | undefined, string[]][];
  const offer = offers.find(([token]) => token);
  if (!offer) return undefined;
  const caller = gl.tokens.get(offer[0]!);
  return caller && offer[1].includes(caller.kind) ? caller : 'invalid';
}

export const insufficientScope = (scope = 'api read_api') =>
  new Refusal(403, {
    error: 'insufficient_scope',
    error_description: 'The request requires higher privileges than provided by the access token.',
    scope,
  });

function authorize(gl: Instance, route: Route, headers: IncomingHttpHeaders, write: boolean) {
  let caller = apiCaller(gl, headers);
  // A route that takes no job token does not look at it, so the call is anonymous.
  if (headers['job-token'] && !route.openTo.includes('job') && (caller === 'invalid' || caller?.kind === 'job'))
    caller = undefined;
  if (caller === 'invalid' || (!caller && !route.openTo.includes('anon'))) throw unauthorized();
  if (caller?.user.state === 'blocked') throw forbidden('Your account has been blocked.');
  if (caller?.kind === 'flow' && !route.openTo.includes('flow')) throw insufficientScope();
  if (caller?.kind === 'access' && !caller.scopes.includes('api') && (write || !caller.scopes.includes('read_api'))) {
    throw insufficientScope();
  }
  return caller;
}

export interface ApiCall {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Record<string, any> | undefined;
  write: boolean;
}

export async function answerApi(gl: Instance, routes: Route[], { method, url, headers, body, write }: ApiCall) {
  const path = url.pathname.replace(/^\/api(\/v4|(?=\/graphql))/, '');
  const verb = method === 'HEAD' ? 'GET' : method;
  const route = path !== url.pathname && routes.find((each) => each.method === verb && each.pattern.test(path));
  if (!route) throw new Refusal(404, { error: '404 Not Found' });
  if (!body) throw badParameter('The provided content-type is not supported, or the body does not match it.');
  const inPath = Object.entries(route.pattern.exec(path)!.groups ?? {}).map(([key, value]) => [
    key,
    decodeURIComponent(value),
  ]);
  const params = { ...fromPairs(url.searchParams), ...body, ...Object.fromEntries(inPath) };
  const caller = authorize(gl, route, headers, write);
  const request = { gl, url, headers, params, caller, user: caller?.user, role: 0 } as Request;
  if (path.startsWith('/projects/')) {
    const project = gl.projects.find((each) =>
      [String(each.id), each.path.toLowerCase()].includes(params.id.toLowerCase()),
    );
    if (!project || !(canSee(project, caller) || route.openTo.includes('trigger'))) throw notFound('Project');
    Object.assign(request, { project, role: callerRole(project, caller) });
  }
  if (path.startsWith('/groups/')) {
    const group = gl.groups.find((each) =>
      [String(each.id), each.path.toLowerCase()].includes(params.id.toLowerCase()),
    );
    const role = (group && groupMembers(gl, group).get(request.user)) ?? 0;
    // A member of one of its projects may see the group, and do nothing in it.
    if (!group || !(role || projectsIn(gl, group).some((project) => canSee(project, caller)))) throw notFound('Group');
    Object.assign(request, { group, role });
  }
  const result = await route.handle(request);
  return result instanceof Reply ? result : new Reply(method === 'POST' ? 201 : 200, result);
}
