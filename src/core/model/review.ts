import type { Account } from './record-bodies.ts';

export interface Participant extends Account {
  bot: boolean;
}

/** A comment in a thread. Resolving the thread resolves each of its comments. */
export interface ThreadComment {
  by: Participant;
  resolved: boolean;
  /** Unset where GitLab does not tell. */
  resolvedBy?: Participant;
}

export interface ChangeRequest {
  by: Participant;
  at: string;
  /** The head at that time. */
  head: string;
  /** They have pressed Approve since, and not revoked it. */
  withdrawn: boolean;
}

/** A hold label, a hold in the title or a review request, which one account set and another took away. */
export interface LiftedMark<Who = Participant> {
  mark: string;
  setBy: Who;
  by: Who;
  at: string;
}

/** What others have said of a merge request, or have been asked to say. */
export interface Review {
  labels: string[];
  /** Unset when this token may not read them. */
  comments?: ThreadComment[];
  /** The newest of each reviewer. */
  changeRequests: ChangeRequest[];
  /** Asked for a review, and yet to give it. */
  pending: Participant[];
  lifted: LiftedMark[];
  /** Those who commented, or asked for changes, on another patch than today's. */
  revisedAfter: Participant[];
}
