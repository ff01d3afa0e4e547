import type { VerifierResult } from '../../core/model/verdict.ts';
import type { Range } from '../../io/git/range.ts';

/** Says so when what was run is not what the verdict's two commits suggest. */
export function withNotices({ base, head, dirty }: Range, { verdict, report }: VerifierResult): VerifierResult {
  if (dirty) return { verdict: { ...verdict, dirty }, report: ['Head includes your uncommitted work.', ...report] };
  if (base !== head) return { verdict, report };
  return { verdict, report: ['Base and head are one commit. To judge earlier commits, pass --base REV.', ...report] };
}
