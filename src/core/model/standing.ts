import type { Level } from './level.ts';

/** What the ledger says that bears on a decision. */
export interface Standing {
  /** As earned: the caller caps it with today's ceiling. */
  levelOf(agent: string, category: string): Level;
  /** Why nothing may merge, after `permit freeze`. */
  frozen?: string;
  /** Why nothing may merge without a person, while an incident is open. */
  incident?: string;
}

export const NO_RECORD: Standing = { levelOf: () => 'assisted' };
