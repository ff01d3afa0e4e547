import type { Verification } from '../../../core/model/verification.ts';

const PASSING_WAITS = ['preparing', 'pipeline_running', 'baseline_running', 'branch_pending'];
/** A pipeline is created a moment after its push. */
const BEFORE_PIPELINE = ['stale', 'pipeline_missing'];

/** How long a decision rests when the list of pipelines shows no news of it. */
const REST_MS: Record<string, number> = {
  // Only in case that list missed its end.
  pipeline_running: 10 * 60_000,
  // The base's tests can end long before their pipeline, and no list shows that.
  baseline_running: 60_000,
};

type Decided = Pick<Verification, 'decision' | 'reasons'>;

/** It waits only for things that end by themselves, so the executor stays to see them end. */
export function isCandidate({ decision, reasons }: Decided, isJustPushed: boolean): boolean {
  const passes = (code: string): boolean =>
    PASSING_WAITS.includes(code) || (isJustPushed && BEFORE_PIPELINE.includes(code));
  return decision === 'wait' && reasons.every(({ code }) => passes(code));
}

export function restMs({ reasons }: Decided): number {
  return Math.min(...reasons.map(({ code }) => REST_MS[code] ?? Infinity));
}

/** A pipeline of the default branch or of the target stands in its way, so news of those branches wakes it. */
export function watchesBranch({ reasons }: Decided): boolean {
  return reasons.some(({ code }) => code.startsWith('branch_') || code === 'baseline_running');
}
