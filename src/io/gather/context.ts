import type { FileChange } from '../../core/model/change.ts';
import type { Evidence } from '../../core/model/evidence.ts';
import type { LedgerRecord } from '../../core/model/record.ts';
import type { MadeClaim } from '../../core/model/snapshot.ts';
import type { Verdict } from '../../core/model/verdict.ts';
import type { Policy } from '../../core/policy/schema.ts';
import type { Range } from '../git/range.ts';
import type { EventLog } from '../gitlab/events.ts';
import type { MergeRequest } from '../gitlab/merge-requests.ts';
import type { Branch } from './branch.ts';
import type { Project } from './project.ts';

export type Recompute = (
  wanted: ReadonlySet<string>,
  range: Range,
  policy: Policy,
) => Promise<Record<string, Evidence<Verdict>>>;

export interface GatherContext {
  project: Project;
  policy: Policy;
  /** The ledger, for the approvals given at the gate. */
  records: readonly LedgerRecord[];
  events: EventLog;
  now: number;
  /** Left out where the verifiers are not at hand, as in the flow's bundle. */
  recompute?: Recompute;
  /** Reads the default branch's pipelines. Left out in a flow, which goes by the executor's record, and in a replay. */
  branch?: (tip: string) => Promise<Branch>;
  /** The open merge requests, where the caller has listed them already. */
  open?: readonly MergeRequest[];
  /** Whose standing claims apply, for a token that cannot see who pushed. */
  agent?: string;
  /** For a replay: the claims to check in place of those that were made. */
  suppose?: (claims: MadeClaim[], changes: readonly FileChange[]) => MadeClaim[];
}
