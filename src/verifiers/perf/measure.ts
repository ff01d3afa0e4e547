import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { clip } from '../../core/model/words.ts';
import type { Side } from '../running/side.ts';
import { commandFailed, FRESH_CHECKOUT, type Workspace } from '../running/workspace.ts';
import type { Samples } from './judge.ts';
import { printedNumber } from './printed-number.ts';
import type { PerfSettings } from './settings.ts';

export type PerfPlan = PerfSettings & Required<Pick<PerfSettings, 'command' | 'metric'>>;

/** Runs in the order base, head, head, base, so that neither a steady drift nor going first favours a side. */
export async function takeSamples(
  sides: Record<Side, Workspace>,
  { command, metric, pattern, runs, warmup }: PerfPlan,
  { onProgress }: RunContext,
): Promise<Samples> {
  const samples: Samples = { base: [], head: [] };
  const read = numberReader(pattern);
  const total = 2 * (warmup + runs);
  for (let done = 0; done < total; done++) {
    const side = done % 4 === 0 || done % 4 === 3 ? 'base' : 'head';
    const warming = done < 2 * warmup;
    onProgress?.({ message: warming ? 'Warming up' : 'Measuring', done, total });
    const run = await sides[side].run(command);
    if (run.exitCode !== 0) throw commandFailed('The command', sides[side], run, FRESH_CHECKOUT);
    const value = metric === 'time' ? run.milliseconds : read(sides[side]);
    if (!warming) samples[side].push(value);
  }
  return samples;
}

/** Many tools switch units as a value grows, and "1.2 s" must not pass for less than "900 ms". */
function numberReader(pattern: string | undefined): (workspace: Workspace) => number {
  let first: string | undefined;
  return (workspace) => {
    const { value, label } = printedNumber(workspace.stdout(), workspace.name, pattern);
    first ??= label;
    if (label === first) return value;
    const [before, after] = [first, label].map((text = '') => clip(text, 80));
    const cause = `The last line changed from "${before}" to "${after}", so the unit may have too`;
    throw new PermitError('UNREADABLE', `${cause}. Print one unit, or pass --pattern.`);
  };
}
