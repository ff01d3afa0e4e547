import type { LedgerProblem } from '../../../core/model/record.ts';
import type { MergeStory } from './production.ts';

/** What lies between two commits, as far as the ledger can tell. */
export interface ReleaseContents {
  /** Oldest first. One has a `revert` only if that is in the range too. */
  merges: MergeStory[];
  /** First-parent commits that the ledger does not know. */
  others: { commit: string; subject: string }[];
}

export interface ReleaseNotes {
  /** Unset: from the first commit. */
  from?: string;
  to: string;
  commit: string;
  mergeRequests: number[];
  otherCommits: string[];
  markdown: string;
  release?: 'created' | 'exists' | 'would_create';
}

export interface ReleaseNotesReport {
  schema: 'permit-release-notes/1';
  notes: ReleaseNotes[];
  problems: LedgerProblem[];
}
