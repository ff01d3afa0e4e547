import { type AccountRef, accountKey } from './fields.ts';

/** GitLab names a flow's service account after it: `ai-gate-repair-GROUP`. */
export const REPAIR_FLOW = 'Gate Repair';

/** It pushes what a model wrote, so it is never trusted with approvals and never earns a level. */
export function isRepairAccount(account: AccountRef): boolean {
  return accountKey(account).startsWith('ai-gate-repair-');
}
