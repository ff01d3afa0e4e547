import type { Claim } from '../model/claim.ts';
import { digestOf } from '../model/digest.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { Subject } from '../model/record-bodies.ts';

/** Of the claims as read, so that fixing a typo elsewhere in the description voids nothing. */
export function hashClaims(claims: readonly Claim[]): string {
  return digestOf(claims.map(({ claim, argument = '', caveat = '' }) => [claim, argument, caveat]));
}

export function sameSubject(one: Subject, other: Subject): boolean {
  return (
    one.mr === other.mr && one.head === other.head && one.target === other.target && one.claimsHash === other.claimsHash
  );
}

/** Names a guard finding across a rebase, which moves lines. */
export function guardKey({ guard, file }: GuardFinding): string {
  return file === undefined ? guard : `${guard}:${file}`;
}
