import { parseClaim } from '../formats/claim-item.ts';
import type { Claim } from '../model/claim.ts';
import type { MadeClaim } from '../model/snapshot.ts';
import { isDeclared } from '../model/verification.ts';

export function withStandingClaims(written: readonly MadeClaim[], standing: readonly string[]): MadeClaim[] {
  const added = standing.flatMap((text) => parseClaim(text) ?? []).filter((claim) => !written.some(sameAs(claim)));
  return [...written, ...added.map((claim) => ({ ...claim, standing: true }))];
}

/** A statement adds nothing to a claim that is already made in the same terms. */
export function withStatements(made: readonly MadeClaim[], statements: readonly MadeClaim[]): MadeClaim[] {
  return [...made, ...statements.filter((statement) => !made.some(sameAs(statement)))];
}

/** A listed agent is checked for what the policy requires, whether or not it says so. */
export function withRequiredChecks(made: readonly MadeClaim[], required: readonly string[]): MadeClaim[] {
  // A statement's count of tests may be one that CI cannot confirm, so the plain check stands beside it.
  const covers = (check: Claim) => (own: MadeClaim) =>
    sameAs(check)(own) || (isDeclared(own) && own.claim === check.claim && !check.argument);
  const checks = required.flatMap((text) => parseClaim(text) ?? []).filter((check) => !made.some(covers(check)));
  return [...made, ...checks.map((check): MadeClaim => ({ ...check, standing: true, source: 'required' }))];
}

/** An item of a Claims section. */
export function isWritten(claim: MadeClaim): boolean {
  return isDeclared(claim) && !claim.standing;
}

function sameAs({ claim, argument }: Claim): (other: Claim) => boolean {
  return (other) => other.claim === claim && other.argument === argument;
}
