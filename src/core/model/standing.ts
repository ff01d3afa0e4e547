import type { Level } from './level.ts';

/** A hands-off merge request that was drawn for review, and that no person has answered. */
export interface SpotCheck {
  mr: number;
  agent: string;
  categories: string[];
  files: string[];
}

/** What the ledger says that bears on a decision. */
export interface Standing {
  /** As earned: the caller caps it with today's ceiling. */
  levelOf(agent: string, category: string): Level;
  /** In lines: the largest clean change that a person approved there since the last demotion. */
  largestApproved(agent: string, category: string): number;
  /** A Maintainer's order named this category, so no other category's level stands in for it. */
  isRevoked(agent: string, category: string): boolean;
  /** When a change that brings this version of a package first passed its checks, in milliseconds. */
  firstSeen(release: string): number | undefined;
  spotChecks: readonly SpotCheck[];
  /** A merge request's lot in the draw for spot checks. Unset without the signing key. */
  lotOf?(mr: number): number;
  /** Why nothing may merge, after `permit freeze`. */
  frozen?: string;
  /** Why nothing may merge without a person, while an incident is open. */
  incident?: string;
}

export const NO_RECORD: Standing = {
  levelOf: () => 'assisted',
  largestApproved: () => 0,
  isRevoked: () => false,
  firstSeen: () => undefined,
  spotChecks: [],
};
