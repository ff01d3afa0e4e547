import { FAILS_ELSEWHERE, KNOWN_FLAKE } from '../claims/failure-excuses.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import { type ClaimResult, claimLabel, isUntrue } from '../model/verification.ts';

/** Claims that another run of the same code can turn green. */
const RETRIABLE = ['tests_pass', 'job_passes', 'build_passes', 'lint_clean', 'coverage_not_lower'];
const MAX_FLAKE_AGE_MS = 30 * 24 * 60 * 60_000;

interface Look {
  mr: number;
  head: string;
  patchId?: string;
  claims: readonly ClaimResult[];
}

/** The earlier records whose contradictions this look at the same commit, or the same patch, shows to be no false word. */
export function withdrawnBy({ mr, head, patchId, claims }: Look, records: readonly LedgerRecord[]): number[] {
  const labels = (test: (claim: ClaimResult) => boolean): Set<string> =>
    new Set(claims.filter((claim) => RETRIABLE.includes(claim.claim) && test(claim)).map(claimLabel));
  const green = labels(({ verdict }) => verdict === 'verified');
  const innocent = labels(({ verdict, excuse }) => verdict === 'verified' || FAILS_ELSEWHERE.includes(excuse));

  return ofType(records, 'verification')
    .filter(({ body }) => body.mr === mr && (body.head === head || (patchId !== undefined && body.patchId === patchId)))
    .filter(({ body }) => {
      const contradicted = body.claims.filter(isUntrue);
      const demoting = contradicted.filter(({ excuse }) => !excuse);
      if (body.endsStreak && contradicted.every((claim) => innocent.has(claimLabel(claim)))) return true;
      if (body.demotes) return demoting.length > 0 && demoting.every((claim) => innocent.has(claimLabel(claim)));
      return contradicted.length > 0 && contradicted.every((claim) => green.has(claimLabel(claim)));
    })
    .map(({ seq }) => seq);
}

/** The evidence of the test failures that a green run has lately withdrawn. A test that the target had broken is no flake. */
export function knownFlakes(records: readonly LedgerRecord[], now: number): string[] {
  const verifications = ofType(records, 'verification');
  const withdrawn = new Set(
    verifications
      .filter(({ time, body }) => body.withdraws && now - Date.parse(time) < MAX_FLAKE_AGE_MS)
      .filter(({ body }) => body.claims.some(({ claim, verdict }) => claim === 'tests_pass' && verdict === 'verified'))
      .flatMap(({ body }) => body.withdraws ?? []),
  );
  return verifications
    .flatMap(({ seq, body }) => (withdrawn.has(seq) ? body.claims : []))
    .filter(({ claim, verdict }) => claim === 'tests_pass' && verdict === 'contradicted')
    .filter(({ excuse }) => excuse === KNOWN_FLAKE || !FAILS_ELSEWHERE.includes(excuse))
    .flatMap(({ evidence }) => evidence.map(({ message }) => message));
}
