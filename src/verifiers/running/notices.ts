import type { VerifierResult } from '../../core/model/verdict.ts';
import type { Range } from '../../io/git/range.ts';

/** Says so when what was run is not what the verdict's two commits suggest. */
export function withNotices({ base, head, dirty }: Range, result: VerifierResult): VerifierResult {
  const { verdict, report } = result;
  if (dirty)
    return { ...result, verdict: { ...verdict, dirty }, report: ['Head includes your uncommitted work.', ...report] };
  if (base !== head) return result;
  return { ...result, report: ['Base and head are one commit. To judge earlier commits, pass --base REV.', ...report] };
}
