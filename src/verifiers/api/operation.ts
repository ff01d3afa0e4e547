import { without } from '../../core/model/without.ts';
import { compareAnnotations } from './annotations.ts';
import { type ApiFinding, type Change, change, comparePresence, locatedIn, shown, unfollowed } from './change.ts';
import { compareContent } from './content.ts';
import { unresolvedTarget } from './openapi/contract.ts';
import { type Body, readRequest } from './openapi/messages.ts';
import { type Operation, pathShape } from './openapi/operations.ts';
import { type Context, compareRequestParameters } from './parameters.ts';
import { compareResponses } from './responses.ts';
import type { SchemaGraph } from './schema/graph.ts';
import { compareSecurity } from './security.ts';

export function compareOperation(base: Operation, head: Operation, schemas: SchemaGraph): ApiFinding[] {
  const where = head.name;
  const targets = [base, head].map(({ unresolved, at }) => unresolved ?? unresolvedTarget(at));
  if (targets[0] !== targets[1]) return locatedIn(where, [unfollowed(targets, head.at)]);
  const sent: Context = { where, schemas, direction: head.reversed ? 'response' : 'request' };
  const answered: Context = { where, schemas, direction: head.reversed ? 'request' : 'response' };
  const [before, after] = [readRequest(base), readRequest(head)];
  return [
    ...locatedIn(base.key === head.key ? 'servers' : where, compareServers(base, head)),
    ...locatedIn(`${where} security`, compareSecurity(base, head)),
    ...compareRequestParameters(before, after, sent),
    ...compareBodies(before.body, after.body, { ...sent, where: `${where} request body` }),
    ...compareResponses(base, head, answered),
    ...locatedIn(where, compareAnnotations([base.at, base.pathItem], [head.at, head.pathItem])),
  ];
}

/** The paths at which an operation answers, base path included. */
export function fullPaths({ servers, path }: Operation): string[] {
  return servers.map(({ basePath }) => pathShape(basePath + path));
}

function compareBodies(base: Body | undefined, head: Body | undefined, context: Context): ApiFinding[] {
  const targets = [base, head].map((body) => body && unresolvedTarget(body.at));
  if (head && targets[0] !== targets[1]) return locatedIn(context.where, [unfollowed(targets, head.at)]);
  const presence = locatedIn(context.where, comparePresence(context.direction, 'body', base, head));
  if (!base || !head) return presence;
  const notes = locatedIn(context.where, compareAnnotations([base.at], [head.at]));
  return [...presence, ...compareContent(base.content, head.content, context), ...notes];
}

function compareServers(base: Operation, head: Operation): Change[] {
  const at = head.servers[0]?.at;
  if (!at) return [];
  const [before = [], after = []] = [base, head].map(({ servers }) => servers.map(({ basePath }) => basePath || '/'));
  const isStated = [base, head].every(({ servers }) => servers.some((server) => server.at.parent && server.at.exists));
  const [oldPaths, newPaths] = [fullPaths(base), fullPaths(head)];
  if (!oldPaths.some((path) => newPaths.includes(path))) {
    const reason = `base path changed from ${shown([...new Set(before)])} to ${shown([...new Set(after)])}`;
    return [change(isStated ? 'breaking' : 'unsure', reason, at)];
  }
  if (!isStated) return [];
  const [old = [], now = []] = [base, head].map(({ servers }) =>
    servers.map(({ origin, basePath }) => origin + (base.key === head.key ? basePath : '') || '/'),
  );
  const [lost, gained] = [without(old, now), without(now, old)];
  return [
    ...(lost.length > 0 ? [change('unsure', `server ${shown(lost)} removed, and may have been in use`, at)] : []),
    ...(gained.length > 0 ? [change('additive', `server ${shown(gained)} added`, at)] : []),
  ];
}
