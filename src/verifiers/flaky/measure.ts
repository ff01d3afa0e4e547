import type { RunContext } from '../../core/model/verdict.ts';
import type { Side } from '../running/side.ts';
import type { Workspace } from '../running/workspace.ts';
import type { Counts, RunSchedule } from './design.ts';
import { Trial } from './trial.ts';

/** Runs whichever side the schedule asks for, until it answers with something else. */
export async function measure<End extends object>(
  sides: Record<Side, Workspace>,
  command: string,
  schedule: RunSchedule<End>,
  { onProgress }: RunContext,
): Promise<{ end: End; counts: Counts; failures: string[] }> {
  const trials = { base: new Trial(sides.base, command), head: new Trial(sides.head, command) };
  for (;;) {
    const [base, head] = [trials.base.tally, trials.head.tally];
    const counts = { base, head };
    const next = schedule.next(counts);
    if (typeof next === 'object') {
      return { end: next, counts, failures: [...trials.base.firstFailure, ...trials.head.firstFailure] };
    }
    onProgress?.({
      message: `Failures: base ${base.failures} of ${base.runs}, head ${head.failures} of ${head.runs}`,
      done: base.runs + head.runs,
      total: schedule.expectedRuns(counts),
    });
    await trials[next as Side].run();
  }
}
