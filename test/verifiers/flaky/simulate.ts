import { type CommitState, commitState, nextProbe, planBisect } from '../../../src/verifiers/flaky/bisect.ts';
import type { Counts, Design, FixStandard } from '../../../src/verifiers/flaky/design.ts';
import { seededRandom } from '../../../src/verifiers/statistics/random.ts';
import { NO_RUNS, withRun } from '../../../src/verifiers/statistics/tally.ts';

export const DEFAULT_CLAIM = { residualRate: 0.05, confidence: 0.95 };

type Rates = { base: number; head: number };

/** One measurement by the real design, with `fails` in place of a process. */
export function play(design: Design, fails: (side: keyof Counts, run: number) => boolean) {
  const counts = { base: NO_RUNS, head: NO_RUNS };
  for (;;) {
    const next = design.next(counts);
    if (typeof next === 'object') return { finding: next, ...counts };
    counts[next] = withRun(counts[next], fails(next, counts[next].runs + 1));
  }
}

export function simulate(design: Design, rates: Rates, trials: number) {
  const random = seededRandom(1);
  let [fixed, runs] = [0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const { finding, base, head } = play(design, (side) => random() < rates[side]);
    fixed += Number(finding.kind === 'fixed');
    runs += base.runs + head.runs;
  }
  return { pFixed: fixed / trials, meanRuns: runs / trials };
}

/** What `simulate` tends to: follows every count that the real design can reach, down to a chance of 1e-9. */
export function enumerate(design: Design, rates: Rates) {
  let open = [{ counts: { base: NO_RUNS, head: NO_RUNS }, chance: 1 }];
  let [pFixed, meanRuns] = [0, 0];
  while (open.length > 0) {
    const reached = new Map<number, (typeof open)[number]>();
    for (const { counts, chance } of open) {
      const next = design.next(counts);
      if (typeof next === 'object') {
        if (next.kind === 'fixed') pFixed += chance;
        continue;
      }
      meanRuns += chance;
      for (const failed of [true, false]) {
        const after = { base: counts.base, head: counts.head };
        after[next] = withRun(counts[next], failed);
        const key = (after.base.runs * 1000 + after.base.failures) * 1000 + after.head.failures;
        const added = chance * (failed ? rates[next] : 1 - rates[next]);
        reached.set(key, { counts: after, chance: added + (reached.get(key)?.chance ?? 0) });
      }
    }
    open = [...reached.values()].filter(({ chance }) => chance > 1e-9);
  }
  return { pFixed, meanRuns };
}

/** One search by the real bisection. */
export function search(
  plan: ReturnType<typeof planBisect>,
  rateAt: (position: number) => number,
  random: () => number,
) {
  const known = new Map<number, CommitState>();
  for (let runs = 0; ; ) {
    const next = nextProbe(plan, known);
    if (typeof next === 'object') return { end: next, runs };
    let tally = NO_RUNS;
    while (!commitState(plan, tally)) tally = withRun(tally, random() < rateAt(next));
    known.set(next, commitState(plan, tally)!);
    runs += tally.runs;
  }
}

/** Each trial plants the flake at a random commit. Anything but naming that very commit counts as wrong. */
export function simulateBisect(commits: number, rate: number, trials: number, claim: FixStandard = DEFAULT_CLAIM) {
  const [plan, random] = [planBisect(commits, claim), seededRandom(1)];
  let [wrong, total] = [0, 0];
  for (let trial = 0; trial < trials; trial++) {
    const culprit = 1 + Math.floor(random() * commits);
    const { end, runs } = search(plan, (position) => (position < culprit ? 0 : rate), random);
    wrong += Number(!(end.kind === 'found' && end.first === culprit && end.last === culprit));
    total += runs;
  }
  return { pWrong: wrong / trials, meanRuns: total / trials };
}
