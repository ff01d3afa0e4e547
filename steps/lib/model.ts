import type { Verification } from '../../src/core/model/verification.ts';

/** What started a flow's session, as far as its job's variables tell. */
export interface Trigger {
  /** Unset when the session is about no merge request of this project. */
  iid?: number;
  /** A person called on the flow by name and expects an answer, even that there is nothing to do. */
  addressed: boolean;
  byPipeline: boolean;
  /** The only person who can answer the gate. */
  ownerId?: number;
  /** The username of the flow's service account. */
  account?: string;
  sessionUrl?: string;
}

/** The flow's view of a merge request. Only the executor's decides. */
export interface Advice {
  verification: Verification;
  /** The executor has verified this commit, so the agent and its level are known. */
  identified: boolean;
}

/** How a needed approval can be given in this session. */
export type GateOffer =
  { state: 'open'; owner: string } | { state: 'pending'; approver: string } | { state: 'closed'; why: string };

/** What an approval at the gate covers. All but `mr` and `head` are digests, so that it fits on a line. */
export interface Shown {
  mr: number;
  head: string;
  target: string;
  claims: string;
  findings: string[];
}
