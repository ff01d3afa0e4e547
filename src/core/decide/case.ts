import type { Facts } from '../claims/check.ts';
import type { Level } from '../model/level.ts';
import type { Risk } from '../model/risk.ts';
import type { Standing } from '../model/standing.ts';
import type { Updates } from '../model/updates.ts';
import type { ClaimResult, Reason, Tested } from '../model/verification.ts';
import type { Identity } from './identity.ts';

/** A snapshot with its claims and guards judged: all that a decision reads. */
export interface Case extends Facts {
  results: ClaimResult[];
  claimsHash: string;
  categories: string[];
  /** Changed lines by category. */
  sizes: ReadonlyMap<string, number>;
  /** Its tests or docs come with code. */
  withCode: boolean;
  risk: Risk;
  tested?: Tested;
  updates?: Updates;
  identity: Identity;
  level: Level;
  standing: Standing;
  /** In milliseconds. */
  now: number;
}

export interface Obstacle extends Reason {
  /** What to do about it, as a sentence. */
  next: string;
}

/** Something that an approval can overcome. */
export interface Concern extends Obstacle {
  /** When it became known, if later than the push. An earlier approval did not see it. */
  since?: number;
}
