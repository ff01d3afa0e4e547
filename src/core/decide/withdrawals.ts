import { FAILS_ELSEWHERE } from '../claims/failure-excuses.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import { type ClaimResult, claimLabel } from '../model/verification.ts';

/** Claims that another run of the same code can turn green. */
const RETRIABLE = ['tests_pass', 'job_passes', 'build_passes', 'lint_clean', 'coverage_not_lower'];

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
      const contradicted = body.claims.filter(({ verdict }) => verdict === 'contradicted');
      const demoting = contradicted.filter(({ excuse }) => !excuse);
      if (body.demotes) return demoting.length > 0 && demoting.every((claim) => innocent.has(claimLabel(claim)));
      return contradicted.length > 0 && contradicted.every((claim) => green.has(claimLabel(claim)));
    })
    .map(({ seq }) => seq);
}
