import type { LedgerRecord } from '../../../core/model/record.ts';

export type Symptom = 'no_answer' | 'bad_status' | 'no_commit' | 'wrong_commit';

/** What one request to production showed. */
export interface Sighting {
  at: string;
  /** In our own words, as in "HTTP 502". It never quotes the answer, which may hold anything. */
  seen: string;
  /** The full id, when the answer names one commit that we know. */
  commit?: string;
  /** Unset when nothing is wrong. */
  symptom?: Symptom;
}

/** A merge, with the records that it rested on. */
export interface MergeStory {
  merge: LedgerRecord<'merge'>;
  verification?: LedgerRecord<'verification'>;
  approvals: LedgerRecord<'approval'>[];
  revert?: LedgerRecord<'revert'>;
}

export interface IssueRef {
  iid: number;
  url: string;
}

export type ProductionAction =
  | { action: 'record'; type: 'deployment'; commit: string; mergeRequests: number[] }
  | { action: 'record'; type: 'incident' | 'recovery' }
  | { action: 'open_issue' }
  | { action: 'note' | 'close_issue' | 'reopen_issue'; issue: number };

interface ProductionReport {
  project: string;
  dryRun: boolean;
  environment?: string;
  last?: Sighting;
  actions: ProductionAction[];
  warnings: string[];
}

export interface DeployedReport extends ProductionReport {
  schema: 'permit-deployed/1';
  /** `pending`: merged work is not live yet. `missed`: the commit that the caller expected never showed. */
  status: 'off' | 'live' | 'pending' | 'missed';
  expected?: string;
}

export interface MonitorReport extends ProductionReport {
  schema: 'permit-monitor/1';
  status: 'off' | 'healthy' | 'deploying' | 'incident' | 'recovered';
  issue?: IssueRef;
}
