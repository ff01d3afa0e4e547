import type { RecordType } from '../../core/model/record.ts';
import type { DecisionWord, Reason } from '../../core/model/verification.ts';

/** One idempotent write. A dry run lists them and makes none. */
export type Action =
  | { action: 'record'; type: RecordType; mr?: number }
  | { action: 'note' | 'mark_ready' | 'leave_train' | 'open_revert'; mr: number }
  | { action: 'retry'; mr: number; job: string }
  | { action: 'merge' | 'join_train' | 'rebase'; mr: number; head: string }
  | { action: 'delete_branch'; branch: string; why: string };

export interface Visited {
  iid: number;
  title: string;
  url: string;
  decision: DecisionWord;
  reasons: Reason[];
  merged: boolean;
  /** Why one that is ready was not merged. */
  held?: string;
}

export interface GroupSweepReport {
  schema: 'permit-group-sweep/1';
  group: string;
  dryRun: boolean;
  /** How many projects were looked at. Those in which nothing has happened are not swept. */
  projects: number;
  sweeps: SweepReport[];
  /** The projects that could not be swept at all. That stops no other, and the next run tries again. */
  failures: { project: string; message: string }[];
  expecting: boolean;
}

export interface SweepReport {
  schema: 'permit-sweep/1';
  project: string;
  mode: 'enforce' | 'observe';
  dryRun: boolean;
  /** How many merge requests are open. Those that have not changed are not visited. */
  open: number;
  visited: Visited[];
  actions: Action[];
  warnings: string[];
  /** What could not be done. The next run tries again. */
  failures: { mr?: number; message: string }[];
  /** Something may merge soon with no one's help. */
  expecting: boolean;
}
