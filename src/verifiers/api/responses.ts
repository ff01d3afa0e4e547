import { compareAnnotations } from './annotations.ts';
import { type ApiFinding, change, locatedIn, unfollowed } from './change.ts';
import { compareContent } from './content.ts';
import { follow, unresolvedTarget } from './openapi/contract.ts';
import { readHeaders, readResponseContent } from './openapi/messages.ts';
import type { Operation } from './openapi/operations.ts';
import type { Place } from './openapi/place.ts';
import { type Context, compareParameters } from './parameters.ts';

export function compareResponses(base: Operation, head: Operation, context: Context): ApiFinding[] {
  const maps = [base, head].map(({ at }) => follow(at.get('responses')));
  const targets = maps.map(unresolvedTarget);
  if (targets[0] !== targets[1]) return locatedIn(context.where, [unfollowed(targets, head.at)]);
  const [before = [], after = []] = maps.map((map) => map.members().filter(({ key }) => !/^(x-|\$ref$)/.test(key)));
  const added = new Set(after);
  const findings = before.flatMap((old) => {
    const where = `${context.where} response ${old.key}`;
    const now = after.find(({ key }) => key.toUpperCase() === old.key.toUpperCase()) ?? successor(old, before, after);
    if (!now) {
      // No client fails for want of an error, unless it is the client that sends the status.
      const isRelied = /^[123]/.test(old.key) || context.direction === 'request';
      return locatedIn(where, [change(isRelied ? 'breaking' : 'additive', 'status removed', old)]);
    }
    if (now.key.toUpperCase() === old.key.toUpperCase()) added.delete(now);
    const [was, is] = [follow(old), follow(now)];
    const unresolved = [was, is].map(unresolvedTarget);
    if (unresolved[0] !== unresolved[1]) return locatedIn(where, [unfollowed(unresolved, now)]);
    return [
      ...compareContent(readResponseContent(base, was), readResponseContent(head, is), { ...context, where }),
      ...compareParameters(readHeaders(was), readHeaders(is), { ...context, where }),
      ...locatedIn(where, compareAnnotations([was], [is])),
    ];
  });
  const news = [...added].flatMap((now) =>
    locatedIn(`${context.where} response ${now.key}`, [change('additive', 'status added', now)]),
  );
  return [...findings, ...news];
}

/** `200` and `2XX` describe the same answer, as do a lone `default` and the success that replaces it. */
function successor(old: Place, before: Place[], after: Place[]): Place | undefined {
  const fresh = after.filter((now) => before.every(({ key }) => key !== now.key));
  if (old.key === 'default') return before.length === 1 ? fresh.find(({ key }) => key.startsWith('2')) : undefined;
  const isRange = ({ key }: Place): boolean => /xx$/i.test(key);
  return (isRange(old) ? fresh : after.filter(isRange)).find(({ key }) => key[0] === old.key[0]);
}
