import type { Level } from './level.ts';
import type { BodyOf, LedgerProblem, LedgerRecord, RecordType } from './record.ts';
import type { Standing } from './standing.ts';

export interface RecordRef {
  seq: number;
  time: string;
  type: RecordType;
  mr?: number;
}

export interface LevelRow {
  agent: string;
  category: string;
  /** What applies today: the lower of `earned` and `ceiling`. */
  level: Level;
  earned: Level;
  ceiling: Level;
  /** Unset at the ceiling. */
  progress?: { cleanMerges: number; needed: number };
  /** The last demotion, and the merges that have earned since. */
  records: RecordRef[];
  /** Each change of `earned`, oldest first. */
  changes: (RecordRef & { from: Level; to: Level })[];
}

export interface LevelTable extends Pick<Standing, 'frozen' | 'incident'> {
  rows: LevelRow[];
  /** The demotions for a contradiction that were withdrawn, oldest first. Unset when there are none. */
  withdrawn?: (RecordRef & { agent?: string })[];
}

interface Report {
  /** Unset when there is no ledger yet. */
  tip?: string;
  problems: LedgerProblem[];
}

export interface LevelsReport extends Report, LevelTable {
  schema: 'permit-levels/1';
}

export interface LogReport extends Report {
  schema: 'permit-ledger-log/1';
  /** How many records match, before the limit. */
  total: number;
  /** Newest first. */
  records: LedgerRecord[];
}

export interface AuditReport extends Report {
  schema: 'permit-ledger-audit/1';
  /** How many records were checked. */
  checked: number;
  /** False when no commit was known that the branch must hold: a cut-off end would then go unseen. */
  rewindChecked: boolean;
  keys: { keyId: string; publicKey?: string; records: number; newestSeq?: number }[];
  /** The seq of each earlier repair. */
  repairs: number[];
}

export interface RepairReport {
  schema: 'permit-ledger-repair/1';
  /** Unset when nothing was wrong. */
  repair?: BodyOf<'repair'>;
  /** How many records it keeps, the restored ones included. */
  kept?: number;
  /** Unset when nothing was written. */
  commit?: string;
}
