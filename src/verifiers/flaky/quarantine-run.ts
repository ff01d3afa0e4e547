import { hasCode } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import type { Range } from '../../io/git/range.ts';
import { type Preparation, withWorkspace } from '../running/workspace.ts';
import { runsNeeded } from '../statistics/clopper-pearson.ts';
import type { Tally } from '../statistics/tally.ts';
import { alwaysFails, type FixStandard } from './design.ts';
import { Trial } from './trial.ts';

export interface Remeasured extends Tally {
  command: string;
  /** Lines for the report. */
  firstFailure: string[];
}

/** Goes on after a failure, since the rate is what tells a team which test to fix first. */
export async function runQuarantined(
  { repo, head }: Range,
  commands: readonly string[],
  settings: FixStandard & Preparation & { runs?: number },
  context: RunContext,
): Promise<Remeasured[]> {
  if (commands.length === 0) return [];
  const { runs = runsNeeded(settings.residualRate, settings.confidence) } = settings;
  return withWorkspace({ repo, commit: head, name: 'head' }, settings, context, async (workspace) => {
    const measured: Remeasured[] = [];
    for (const [index, command] of commands.entries()) {
      const trial = new Trial(workspace, command);
      const message = `Test ${index + 1} of ${commands.length}`;
      try {
        while (trial.tally.runs < runs && !alwaysFails(trial.tally)) {
          context.onProgress?.({ message, done: index * runs + trial.tally.runs, total: commands.length * runs });
          await trial.run();
        }
        measured.push({ command, ...trial.tally, firstFailure: trial.firstFailure });
      } catch (error) {
        // One test that was renamed must not hide the state of the others.
        if (!hasCode(error, 'COMMAND_FAILED')) throw error;
        measured.push({ command, runs: 0, failures: 0, firstFailure: [error.message] });
      }
    }
    return measured;
  });
}
