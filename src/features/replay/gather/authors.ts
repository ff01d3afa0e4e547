import type { Account } from '../../../core/model/record-bodies.ts';
import { accountKey } from '../../../core/policy/fields.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { Commit } from '../../../io/git/history.ts';

/**
 * A stand-in account for each commit author. It is one that the policy lists when the name or the address spells it.
 * That is good enough for a what-if, and is never how the executor tells who an agent is.
 */
export function authorAccounts({ agents }: Policy): (author: Commit['author']) => Account {
  const listed = new Map(
    Object.values(agents).flatMap(({ accounts }) => accounts.map((ref) => [accountKey(ref), ref])),
  );
  const ids = new Map<string, number>();
  return ({ name, email }) => {
    const [, gitlabId, username] = /^(?:(\d+)-|\d+\+)?(.+)@users\.noreply\./.exec(email) ?? [];
    const spellings = [name, username ?? email.split('@')[0], gitlabId].flatMap((text = '') => [
      text.toLowerCase(),
      text.toLowerCase().replace(/\[bot\]$/, ''),
    ]);
    const ref = spellings.map((spelling) => listed.get(spelling)).find((found) => found !== undefined);
    if (typeof ref === 'number') return { id: ref, username: name };
    // Below zero, so that it is no real account's id.
    const id = ids.get(name) ?? -ids.size - 1;
    ids.set(name, id);
    return { id, username: ref === undefined ? name : accountKey(ref) };
  };
}
