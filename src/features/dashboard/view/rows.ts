import type { DecisionWord } from '../../../core/model/verification.ts';

/** `past_gate`: a person merged what was not ready, or not verified. `by_person`: they merged what needed no approval. */
export type MergeKind = 'hands_off' | 'approved' | 'by_person' | 'past_gate';

/** `gone` left without a recorded merge; `pushed` has a head that is not yet verified. */
export type RequestState = DecisionWord | MergeKind | 'gone' | 'pushed';

/** What else is true of a merge request. */
export type Mark =
  | 'waiting'
  | 'under_way'
  | 'merged'
  | 'overrode_block'
  | 'reverted'
  | 'broke_pipeline'
  | 'false_claim'
  | 'spot_check'
  | 'spot_check_answered'
  | 'spot_check_rejected'
  | 'pardoned'
  | 'failed'
  | 'counted';

/** A merge request as the list shows it. Every figure counts these, so that it agrees with the list that it links to. */
export interface RequestRow {
  mr: number;
  title: string;
  url: string;
  /** Set on a group's pages. */
  project?: string;
  agent?: string;
  categories: string[];
  state: RequestState;
  marks: Mark[];
  /** When it came to this state. */
  since: string;
  /** From opening to merge. */
  tookMs?: number;
}

/** The same names are the query of the list's address. */
export interface RowFilter {
  agent?: string;
  category?: string;
  project?: string;
  outcome?: RequestState;
  mark?: Mark;
}

export function rowsWith<T extends RequestRow>(rows: readonly T[], filter: RowFilter): T[] {
  const { agent, category, project, outcome, mark } = filter;
  return rows.filter(
    (row) =>
      (!outcome || row.state === outcome) &&
      (!agent || row.agent === agent) &&
      (!project || row.project === project) &&
      (!category || row.categories.includes(category)) &&
      (!mark || row.marks.includes(mark)),
  );
}

export function longestWaitFirst<T extends RequestRow>(rows: readonly T[]): T[] {
  return rowsWith(rows, { mark: 'waiting' }).sort((one, other) => Date.parse(one.since) - Date.parse(other.since));
}
