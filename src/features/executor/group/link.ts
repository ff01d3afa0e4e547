import type { Entry, LedgerRecord } from '../../../core/model/record.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { GroupPolicy } from '../../../io/gather/project.ts';

/** How the sweep of one project reaches the rest of its group. */
export interface GroupLink {
  /** As last read. */
  policy(): GroupPolicy;
  /** Reads the control project again, for its policy, its freeze and what the other shards have found. */
  refresh(): Promise<GroupPolicy>;
  /** The next record that the project's ledger lacks. */
  due(records: readonly LedgerRecord[], policy: Policy): Entry | undefined;
  /** Resolves once the other projects are verified too, so that their false claims come before any merge. */
  othersVerified(records: readonly LedgerRecord[], policy: Policy): Promise<void>;
}
