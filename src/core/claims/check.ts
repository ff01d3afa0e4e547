import type { DiffFacts } from '../guards/diff-facts.ts';
import type { Absent, Present } from '../model/evidence.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { ReportKind, Snapshot } from '../model/snapshot.ts';
import type { ClaimResult, Pointer } from '../model/verification.ts';
import type { Policy } from '../policy/schema.ts';

export interface Facts extends Snapshot, Pick<DiffFacts, 'categoryOf'> {
  policy: Policy;
  guards: (GuardFinding & { certain?: boolean })[];
}

export type Ruling = Pick<ClaimResult, 'verdict' | 'reason' | 'evidence' | 'excuse'>;

export interface ClaimCheck {
  name: string;
  /** Ends "Holds when" in the agents' guide. */
  guide: string;
  /** What to gather for it. With none of these, the diff settles it. */
  jobs?: true;
  report?: ReportKind;
  verifier?: string;
  judge(facts: Facts, argument?: string): Ruling;
}

export function verified(reason: string, evidence: Pointer[] = []): Ruling {
  return { verdict: 'verified', reason, evidence };
}

export function contradicted(reason: string, evidence: Pointer[] = [], excuse?: string): Ruling {
  return { verdict: 'contradicted', reason, evidence, excuse };
}

export function unverifiable(reason: string, evidence: Pointer[] = []): Ruling {
  return { verdict: 'unverifiable', reason, evidence };
}

export function lacking({ detail, source }: Absent): Ruling {
  return unverifiable(detail, source ? [{ message: source.name, url: source.url }] : []);
}

export function pointerTo({ source }: Present<unknown>, what: string): Pointer {
  return { message: `${what}: ${source.name}`, url: source.url };
}

export const NOTHING_CHANGED = unverifiable('nothing differs between base and head, so there is no change to judge');
export const ON_BASE_TOO = 'the base fails in the same way';
