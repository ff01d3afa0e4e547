import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count } from '../../core/model/words.ts';
import { runsNeeded, upperBound } from '../statistics/clopper-pearson.ts';
import { rounded } from '../statistics/figures.ts';
import type { Tally } from '../statistics/tally.ts';
import { type FixStandard, neverPassed } from './design.ts';
import type { Remeasured } from './quarantine-run.ts';
import { claimInWords, failureBar } from './result.ts';

/** Worst first. */
const STATES = [
  { state: 'broken', label: 'BROKEN', outcome: 'BROKEN' },
  { state: 'flaky', label: 'STILL FLAKY', outcome: 'FAIL' },
  { state: 'undecided', label: 'NEED MORE RUNS', outcome: 'UNSURE' },
  { state: 'stable', label: 'STABLE', outcome: 'PASS' },
] as const satisfies { state: string; label: string; outcome: Outcome }[];
type State = (typeof STATES)[number]['state'];

/** Under a name of its own: with no base to compare, a PASS here must never verify `flaky_fixed`. */
export function quarantineResult(measured: readonly Remeasured[], claim: FixStandard, head: string): VerifierResult {
  const rows = STATES.flatMap((kind) =>
    measured.filter((one) => stateOf(one, claim) === kind.state).map((one) => ({ ...one, ...kind })),
  );
  const [worst] = rows;
  const share = `${rows.filter(({ state }) => state === worst?.state).length} of ${count(rows.length, 'command')}`;
  const meaning: Record<State, string> = {
    broken: 'never passed',
    flaky: 'still failed at times',
    undecided: `passed, but a rate ${claimInWords(claim)} takes ${runsNeeded(claim.residualRate, claim.confidence)} runs`,
    stable: `showed a failure rate ${claimInWords(claim)}`,
  };
  const detail = worst ? `${worst.label}: ${share} ${meaning[worst.state]}` : 'No test is quarantined';
  const evidence = rows.map((row) => {
    const { command, state, runs, failures } = row;
    const bound = rounded(upperBound(row, claim.confidence));
    return { where: 'head', command: clip(command, 300), state, runs, failures, upper_bound: bound };
  });
  const verdict = makeVerdict('flaky', { outcome: worst?.outcome ?? 'PASS', detail, evidence, head });
  const report = rows.flatMap((row) => [`${row.label}: ${row.command}`, failureBar(row), ...row.firstFailure, '']);
  return { verdict: { ...verdict, verifier: 'quarantine' }, report: [...report, detail] };
}

function stateOf(tally: Tally, { residualRate, confidence }: FixStandard): State {
  if (tally.runs === 0 || neverPassed(tally)) return 'broken';
  if (tally.failures > 0) return 'flaky';
  return upperBound(tally, confidence) < residualRate ? 'stable' : 'undecided';
}
