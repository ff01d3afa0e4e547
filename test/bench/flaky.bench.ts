import { fixedDesign } from '../../src/verifiers/flaky/fixed.ts';
import { sequentialDesign } from '../../src/verifiers/flaky/sequential.ts';
import { CLI } from '../kit/cli.ts';
import { makeRepo } from '../kit/repo.ts';
import { DEFAULT_CLAIM, enumerate, simulate, simulateBisect } from '../verifiers/flaky/simulate.ts';
import { type Figure, medians, runNode } from './measure.ts';

const RUNS = 1000;

export default async function (): Promise<Figure[]> {
  return [...(await cost()), ...designs(), ...bisection()];
}

/** The command does nothing, so that all of our own cost shows. A second measurement of two runs takes start-up out. */
async function cost(): Promise<Figure[]> {
  const { dir } = makeRepo();
  const ours = (runs: number) => () =>
    runNode([CLI, 'verdict', 'flaky', '--command', 'true', '--looks', '1', '--runs', String(runs / 2)], {
      cwd: dir,
      codes: [3],
    });
  const bare = (runs: number) => () =>
    runNode(['-e', `for (let run = 0; run < ${runs}; run++) child_process.spawnSync('true', { shell: true })`]);
  const [many, few, bareMany, bareFew] = await medians([ours(RUNS + 2), ours(2), bare(RUNS + 2), bare(2)], 5);
  const [each, bareEach] = [(many! - few!) / RUNS, (bareMany! - bareFew!) / RUNS];
  const detail = `${each.toFixed(2)} ms against ${bareEach.toFixed(2)} ms`;
  return [
    { name: 'flaky: cost per run against a bare spawn loop', value: each / bareEach, unit: 'x', atMost: 1.2, detail },
    { name: 'flaky: start-up, two checkouts and clean-up', value: few!, unit: 'ms' },
  ];
}

function designs(): Figure[] {
  const sequential = sequentialDesign(DEFAULT_CLAIM);
  const fixed = fixedDesign({ ...DEFAULT_CLAIM, runs: 100, looks: 3 });
  const realFix = simulate(sequential, { base: 0.17, head: 0 }, 100_000);
  const rates = Array.from({ length: 100 }, (_, step) => 0.95 * 0.94 ** step);
  const wrong = rates.map((base) => enumerate(sequential, { base, head: Math.min(base, 0.05) }).pFixed);
  const rows = [
    [0.5, 0],
    [0.17, 0],
    [0.05, 0],
    [0.02, 0],
    [0.17, 0.005],
    [0.17, 0.05],
    [0.17, 0.17],
    [0.023, 0.023],
  ] as const;
  return [
    { name: 'flaky: a real fix of a 17% flake is FIXED', value: realFix.pFixed * 100, unit: '%', atLeast: 99 },
    { name: 'flaky: mean runs for that', value: realFix.meanRuns, unit: 'runs', atMost: 75 },
    { name: 'flaky: wrong FIXED at the worst of 100 rates', value: Math.max(...wrong) * 100, unit: '%', atMost: 5 },
    ...Object.entries({ sequential, fixed }).flatMap(([name, design]) =>
      rows.map(([base, head]) => {
        const { pFixed, meanRuns } = enumerate(design, { base, head });
        const detail = `${meanRuns.toFixed(1)} runs`;
        return {
          name: `flaky: ${name} says FIXED at base ${base}, head ${head}`,
          value: pFixed * 100,
          unit: '%',
          detail,
        };
      }),
    ),
  ];
}

function bisection(): Figure[] {
  return [0.17, 0.05].map((rate) => {
    const { pWrong, meanRuns } = simulateBisect(100, rate, 20_000);
    const name = `flaky: bisecting 100 commits for a rate of ${rate} is wrong`;
    return { name, value: pWrong * 100, unit: '%', atMost: 5, detail: `${meanRuns.toFixed(0)} runs` };
  });
}
