import type { Range } from '../../git/range.ts';
import type { VerifierResult } from '../../model/verdict.ts';

/** The verdict names the head commit, so it has to say when something else was run. */
export function notingUncommittedWork({ dirty }: Range, { verdict, report }: VerifierResult): VerifierResult {
  if (!dirty) return { verdict, report };
  return { verdict: { ...verdict, dirty }, report: ['Head includes your uncommitted work.', ...report] };
}
