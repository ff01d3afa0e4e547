import type { GuardFinding } from '../../core/model/guard.ts';
import type { LevelRow } from '../../core/model/ledger-reports.ts';
import type { Level } from '../../core/model/level.ts';
import type { RequestFacts } from '../../core/model/request.ts';
import type { Risk } from '../../core/model/risk.ts';
import type { Snapshot } from '../../core/model/snapshot.ts';
import type { Updates } from '../../core/model/updates.ts';
import type { ClaimVerdict, DecisionWord, Reason } from '../../core/model/verification.ts';

/** A merged change, as it stood when it was merged. */
export interface PastChange {
  /** What landed on the branch. */
  commit: string;
  mr?: number;
  author: string;
  mergedAt: string;
  snapshot: Snapshot & { request: RequestFacts };
  /** Nothing attests who pushed it, so its author stands in. */
  pusherAssumed: boolean;
  /** How many commits of the branch came before it, and before the one that reverts it. */
  position: number;
  /** The commits of the branch that it consists of, where a fast-forward brought several. */
  parts?: string[];
  revert?: { commit: string; position: number };
}

export interface UnreadChange {
  change: string;
  reason: string;
}

export type Past = PastChange | UnreadChange;

/** The state of a change's CI evidence. `unneeded`: no claim that was checked rests on any. */
export type EvidenceState = 'present' | 'expired' | 'unreadable' | 'missing' | 'unneeded';

export interface ReplayedChange {
  commit: string;
  mr?: number;
  url?: string;
  title: string;
  author: string;
  mergedAt: string;
  /** Unset when it is no agent's work. */
  agent?: string;
  categories: string[];
  guards: GuardFinding[];
  claims: { claim: string; argument?: string; verdict: ClaimVerdict; written: boolean }[];
  /** The agent's level for this change at that moment. */
  level: Level;
  /** `ready` means that it would have merged with no approval. */
  decision: DecisionWord;
  reasons: Reason[];
  /** The one thing that most surely made a person necessary, with the category, guard or claim behind it. */
  obstacle?: { code: string; about?: string };
  evidence: EvidenceState;
  /** Required claims that were taken to hold, for lack of evidence. */
  assumed: string[];
  pusherAssumed: boolean;
  revertedBy?: string;
  risk?: Risk;
  updates?: Updates;
  /** It touches product code, and not only tests, docs, translations, manifests or settings. */
  code: boolean;
  /** Of the values of `merge.riskBudget` that were tried, those under which it would have merged alone. */
  aloneUnder: number[];
  /** The first fix that rewrote its lines within 90 days, or null. Unset: too recent to tell, or not looked for. */
  fixedBy?: string | null;
}

export interface FixCount {
  changes: number;
  /** Those with 90 days of history after them. */
  labelled: number;
  fixed: number;
}

export type Split = Record<'alone' | 'reviewed', FixCount>;

/** How often the agents' changes were later fixed, under the policy's risk budget and under others. */
export interface Outcomes {
  riskBudget: number;
  all: Split;
  code: Split;
  budgets: Omit<Outcomes, 'budgets'>[];
}

export interface ReplayReport {
  schema: 'permit-replay/1';
  source: { kind: 'commits' | 'merge_requests'; name: string };
  /** The file's name. Unset: the built-in policy. */
  policy?: string;
  /** `authors`: each author was treated as an agent. */
  agents: 'policy' | 'authors';
  /** Oldest first. */
  changes: ReplayedChange[];
  /** What each agent would hold at the end, in the categories that it has worked in. */
  levels: Pick<LevelRow, 'agent' | 'category' | 'level' | 'ceiling' | 'progress'>[];
  /** Before spot checks, of which replay draws none. */
  approvalsSaved: number;
  /** The policy's `merge.spotChecks`. */
  spotChecks: number;
  /** The commits of those changes that would have merged with no approval and were later reverted. */
  revertedHandsOff: string[];
  /** How many of the agents' changes had their CI evidence in each state. */
  evidence: Record<EvidenceState, number>;
  /** Unset with `--no-outcomes`. */
  outcomes?: Outcomes;
  /** Changes that could not be judged. They are in no figure. */
  unread: UnreadChange[];
}
