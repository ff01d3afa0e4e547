import type { FileChange } from '../model/change.ts';
import type { RiskSpot } from '../model/risk.ts';
import { categoryMatcher, ceilingOf } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { hunksOf } from './hunks.ts';

const SUBJECTS = { auth: 'security', payments: 'money' };

/**
 * Files in `auth` or `payments` by those categories' own rules, so that a wide category of the project's hides none.
 * A project that lets one of the two go hands-off has said that it is not sensitive.
 */
export function sensitiveChanges(
  changes: readonly FileChange[],
  policy: Policy,
  categoryOf: (path: string) => string,
): RiskSpot[] {
  const isDocs = categoryMatcher(policy, 'docs');
  const rules = Object.entries(SUBJECTS)
    .filter(([name]) => ceilingOf(policy, name) !== 'hands_off')
    .map(([name, subject]) => ({ message: `about ${subject} (${name})`, matches: categoryMatcher(policy, name) }));
  return changes.flatMap((change) => {
    const paths = [change.path, change.oldPath].filter((path) => !isDocs(path) && categoryOf(path) !== 'dependencies');
    const { message } = rules.find(({ matches }) => paths.some(matches)) ?? {};
    const line = change.status === 'deleted' ? undefined : hunksOf(change)[0]?.line;
    return message ? [{ message, file: change.path, line }] : [];
  });
}
