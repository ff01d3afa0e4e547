import type { LedgerProblem } from '../../core/model/record.ts';
import type { SiteChanges } from '../../io/system/write-site.ts';

/** What is known, beyond the ledger, of which merge requests are still open. */
export type OpenRequests =
  /** GitLab's own list: the head commit of each, by number. */
  | { source: 'gitlab'; heads: ReadonlyMap<number, string> }
  /** Those that the executor's last sweep left open, when the ledger's newest record was `seq`. */
  | { source: 'sweep'; numbers: ReadonlySet<number>; seq: number }
  | { source: 'ledger' };

export interface LedgerCheck {
  /** `full` is what `permit ledger audit` does; `chain` is what every reader does. */
  depth: 'full' | 'chain';
  rewindChecked: boolean;
  problems: LedgerProblem[];
}

export interface DashboardReport extends SiteChanges {
  schema: 'permit-dashboard/1';
  /** The path of the first page. */
  index: string;
  dryRun: boolean;
  /** Unset when there is no ledger yet. */
  tip?: string;
  records: number;
  /** How many merge requests wait for a person. */
  waiting: number;
  openFrom: OpenRequests['source'];
  checked: LedgerCheck['depth'];
  warnings: string[];
  problems: LedgerProblem[];
}
