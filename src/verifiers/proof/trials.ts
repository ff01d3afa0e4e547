import { readFile, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { type CommandRun, howItEnded } from '../running/shell.ts';
import { commandFailed, FRESH_CHECKOUT, type Workspace } from '../running/workspace.ts';
import { withFault } from './faults/fault.ts';
import { failedBeforeTests, outputOf } from './output.ts';
import type { PlannedFault } from './plan.ts';

export const FaultTrial = z.object({
  /** An index into the plan's faults. */
  fault: z.int().min(0),
  result: z.enum(['survived', 'caught', 'timed-out', 'unbuilt']),
});
export type FaultTrial = z.infer<typeof FaultTrial>;

/** The head's checkout, in which the tests have passed once. */
export interface PassingHead {
  workspace: Workspace;
  command: string;
  /** What that run printed. */
  usual: string;
  /** The time limit of a run with a fault. */
  timeoutSeconds: number;
}

/** For each fault in the budget, this many may be tried, since one that does not build is replaced. */
const ATTEMPTS = 3;

export async function passOnce(workspace: Workspace, command: string): Promise<PassingHead> {
  const run = await workspace.run(command);
  if (run.exitCode !== 0)
    throw commandFailed('The command', workspace, run, `The tests must pass with no fault. ${FRESH_CHECKOUT}`);
  // Far enough above a usual run that a busy machine is not taken for an endless loop.
  return { workspace, command, usual: outputOf(workspace), timeoutSeconds: 5 + (3 * run.milliseconds) / 1000 };
}

/** Plants the faults one at a time, until `budget` of them have been judged by the tests. */
export async function tryFaults(
  passing: PassingHead,
  queue: readonly [index: number, fault: PlannedFault][],
  budget: number,
  { onProgress }: RunContext,
): Promise<FaultTrial[]> {
  const runWith = editor(passing);
  const trials: FaultTrial[] = [];
  const caught: PlannedFault[] = [];
  const waiting = [...queue];
  const total = Math.min(budget, queue.length);
  for (let done = 0; done < budget && trials.length < budget * ATTEMPTS; ) {
    const [index, fault] = waiting.shift() ?? [];
    if (index === undefined || !fault) break;
    onProgress?.({ message: `Trying a fault at ${fault.file}:${fault.line}`, done, total });
    const result = resultOf(await runWith([fault]), fault, passing);
    trials.push({ fault: index, result });
    if (result === 'caught' || result === 'timed-out') caught.push(fault);
    if (result !== 'unbuilt') done++;
    else {
      const replacement = waiting.findIndex(([, other]) => other.place === fault.place);
      if (replacement > 0) waiting.unshift(...waiting.splice(replacement, 1));
    }
  }
  // A last fault that survived has shown the same.
  if (caught.length > 0 && trials.at(-1)?.result !== 'survived') await checkControl(caught, runWith, passing);
  return trials;
}

function resultOf(
  run: CommandRun,
  { language, file }: PlannedFault,
  { workspace, usual }: PassingHead,
): FaultTrial['result'] {
  if (run.exitCode === 0) return 'survived';
  if (run.timedOut) return 'timed-out';
  const failure = {
    run,
    output: outputOf(workspace),
    usual,
    tables: [language.faults],
    files: [file],
    dir: workspace.dir,
  };
  return failedBeforeTests(failure) ? 'unbuilt' : 'caught';
}

type RunWith = (faults: readonly PlannedFault[]) => Promise<CommandRun>;

/** A command that fails on any edit, or on every run but the first, would seem to catch everything. */
async function checkControl(
  caught: readonly PlannedFault[],
  runWith: RunWith,
  { workspace }: PassingHead,
): Promise<void> {
  const onePerFile = new Map(caught.map((fault) => [fault.file, { ...fault, start: fault.end, replacement: '  ' }]));
  const run = await runWith([...onePerFile.values()]);
  if (run.exitCode === 0) return;
  const said = workspace.lastLines().at(-1)?.trim();
  const cause = `The command ${howItEnded(run)}${said ? ` (${said})` : ''} with only spaces added to the code`;
  const next = 'Give one that runs the tests alone, with no linter, and passes every time.';
  throw new PermitError('COMMAND_FAILED', `${cause}, so its failures show nothing. ${next}`);
}

function editor({ workspace, command, timeoutSeconds }: PassingHead): RunWith {
  let clock = 0;
  // Bytecode and build caches compare sizes and whole seconds, so each version gets a later second of its own.
  const write = async (file: string, content: string | Buffer): Promise<void> => {
    clock = Math.max(clock, Math.ceil(Date.now() / 1000)) + 1;
    await writeFile(join(workspace.dir, file), content);
    await utimes(join(workspace.dir, file), clock, clock);
  };
  return async (faults) => {
    const originals = new Map<string, Buffer>();
    for (const fault of faults) {
      originals.set(fault.file, await readFile(join(workspace.dir, fault.file)));
      await write(fault.file, withFault(fault.text, fault));
    }
    const run = await workspace.run(command, { timeoutSeconds });
    for (const [file, bytes] of originals) await write(file, bytes);
    return run;
  };
}
