import { hasCode, PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { shortSha } from '../../core/model/words.ts';
import type { Range } from '../../io/git/range.ts';
import { git, type Repository } from '../../io/git/repository.ts';
import { type Preparation, withWorkspace } from '../running/workspace.ts';
import { NO_RUNS, type Tally } from '../statistics/tally.ts';
import { type BisectEnd, type BisectPlan, type CommitState, commitState, nextProbe, planBisect } from './bisect.ts';
import type { FixStandard } from './design.ts';
import { Trial } from './trial.ts';

export interface BisectStep {
  commit: string;
  subject: string;
}

export interface Probe extends BisectStep, Tally {
  state: CommitState;
  /** Lines for the report. */
  firstFailure: string[];
}

export interface Bisection {
  /** From the base to the head. */
  history: BisectStep[];
  probes: Probe[];
  end: BisectEnd;
}

type Settings = FixStandard & Preparation & { command: string };

export async function runBisect(range: Range, settings: Settings, context: RunContext): Promise<Bisection> {
  const history = await firstParentHistory(range);
  const plan = planBisect(history.length - 1, settings);
  const known = new Map<number, CommitState>();
  const probes: Probe[] = [];
  // About half of the commits that a search tests are clean, and only those take the full number of runs.
  const expected = plan.cleanRuns * Math.ceil(Math.log2(history.length + 1) / 2);
  let done = 0;
  for (;;) {
    const next = nextProbe(plan, known);
    if (typeof next === 'object') return { history, probes, end: next };
    const step = history[next] as BisectStep;
    const total = Math.max(expected, done + plan.cleanRuns);
    const onRun = (): void =>
      context.onProgress?.({ message: `Testing ${shortSha(step.commit)}`, done: done++, total });
    const probe = await probeCommit(range.repo, step, plan, settings, { ...context, onRun }).catch((error): Probe => {
      if (next === plan.last || !hasCode(error, 'COMMAND_FAILED')) throw error;
      return { ...step, ...NO_RUNS, state: 'untestable', firstFailure: [] };
    });
    known.set(next, probe.state);
    probes.push(probe);
  }
}

function probeCommit(
  repo: Repository,
  step: BisectStep,
  plan: BisectPlan,
  settings: Settings,
  context: RunContext & { onRun: () => void },
): Promise<Probe> {
  const { commit } = step;
  return withWorkspace({ repo, commit, name: shortSha(commit) }, settings, context, async (workspace) => {
    const trial = new Trial(workspace, settings.command);
    for (;;) {
      const state = commitState(plan, trial.tally);
      if (state) return { ...step, ...trial.tally, state, firstFailure: trial.firstFailure };
      context.onRun();
      await trial.run();
    }
  });
}

/** A merged branch counts as one step, its merge commit. The first step is the parent of the oldest commit in range. */
async function firstParentHistory({ repo, base, head }: Range): Promise<BisectStep[]> {
  const length = Number(await git(repo, ['rev-list', '--first-parent', '--count', `${base}..${head}`]));
  const format = ['--no-commit-header', '--format=%H %s'];
  const listing = await git(repo, ['rev-list', '--first-parent', '--reverse', `-${length + 1}`, ...format, head]);
  const history = listing.split('\n').map((line) => {
    const space = line.indexOf(' ');
    return { commit: line.slice(0, space), subject: line.slice(space + 1) };
  });
  if (history.length > 1) return history;
  throw new PermitError('USAGE', 'There is no commit between base and head. Pass --base REV from before the flake.');
}
