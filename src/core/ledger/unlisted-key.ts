import type { LedgerProblem } from '../model/record.ts';

export const UNLISTED_KEY = "which is not in the policy's trust.keys";

export const READ_WITH_GROUP_KEY =
  "If the project is in a group, its key is in the group's policy: pass --policy with the .permit/policy.yml of " +
  "the group's permit-control project, or the project's URL with a token that can read that one.";

/** With only the project's own policy, a record of the group that took it over looks just like a stranger's. */
export function mayBeGroupKey(problems: readonly LedgerProblem[]): boolean {
  return problems.some(({ message }) => message.includes(UNLISTED_KEY));
}
