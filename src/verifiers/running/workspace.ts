import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { clip } from '../../core/model/words.ts';
import type { Range } from '../../io/git/range.ts';
import type { Repository } from '../../io/git/repository.ts';
import { withTempDir } from '../../io/system/files.ts';
import { runProgram } from '../../io/system/process.ts';
import { Capture } from './capture.ts';
import { checkOut, type Revision } from './checkout.ts';
import { commandEnvironment, withoutSecretsOf } from './environment.ts';
import { type CommandRun, howItEnded, runShell, throwIfCancelled } from './shell.ts';
import type { Side } from './side.ts';

export interface Preparation {
  setup?: string;
  setupTimeoutSeconds: number;
  timeoutSeconds: number;
  /** Laid over the environment of the set-up and of every run. An undefined value unsets. */
  env?: NodeJS.ProcessEnv;
}

/** For one run, in place of the workspace's own. `env` is laid over it. */
export interface RunOverrides {
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  timeoutSeconds?: number;
}

/** A throwaway checkout that is set up and ready to run commands, one at a time. */
export interface Workspace {
  /** What messages call it: a side, or a commit. */
  name: string;
  dir: string;
  run(command: string, overrides?: RunOverrides): Promise<CommandRun>;
  /** Standard output of the latest run. */
  stdout(): string;
  stderr(): string;
  /** The last few lines that the latest run printed on each stream. */
  lastLines(): string[];
}

const LINES_SHOWN = 12;

export function withWorkspace<T>(
  { repo, name, ...revision }: Revision & { repo: Repository; name: string },
  { setup, setupTimeoutSeconds, timeoutSeconds, env }: Preparation,
  { signal, onProgress }: RunContext,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  return withTempDir(async (dir) => {
    throwIfCancelled(signal);
    onProgress?.({ message: `Setting up ${name}` });
    const cwd = join(dir, 'checkout');
    await checkOut(repo, revision, cwd);
    const [out, err] = [new Capture(join(dir, 'stdout')), new Capture(join(dir, 'stderr'))];
    const captures = [out, err];
    const shell = { cwd, stdout: out.fd, stderr: err.fd, signal, timeoutSeconds };
    const environment = { ...commandEnvironment(process.env, cwd), ...env };
    const run = (command: string, overrides: RunOverrides = {}): Promise<CommandRun> => {
      for (const capture of captures) capture.clear();
      return runShell(command, { ...shell, ...overrides, env: { ...environment, ...overrides.env } });
    };
    const workspace = {
      name,
      dir: cwd,
      run,
      stdout: () => out.read(),
      stderr: () => err.read(),
      lastLines: () => captures.flatMap((capture) => lastLinesOf(withoutSecretsOf(environment, capture.read()))),
    };
    const diskWatch = setInterval(() => {
      for (const capture of captures) capture.limit();
    }, 250);
    try {
      const ran = setup === undefined ? undefined : await run(setup, { timeoutSeconds: setupTimeoutSeconds });
      if (ran && ran.exitCode !== 0) throw commandFailed('The set-up', workspace, ran, 'Check --setup.');
      return await work(workspace);
    } finally {
      clearInterval(diskWatch);
      for (const capture of captures) capture.close();
      // A directory that a test left read-only would fail the removal of `dir`, and the verdict with it.
      await rm(cwd, { recursive: true, force: true }).catch(() => runProgram('chmod', ['-R', 'u+rwx', cwd]));
    }
  });
}

export function withBothSides<T>(
  { repo, base, head, tree }: Range,
  preparation: Preparation,
  context: RunContext,
  work: (sides: Record<Side, Workspace>) => Promise<T>,
): Promise<T> {
  return withWorkspace({ repo, name: 'base', commit: base }, preparation, context, (onBase) =>
    withWorkspace({ repo, name: 'head', commit: head, tree }, preparation, context, (onHead) =>
      work({ base: onBase, head: onHead }),
    ),
  );
}

export const FRESH_CHECKOUT = 'It runs at the root of a fresh checkout: install what it needs with --setup.';

export function commandFailed(subject: string, workspace: Workspace, run: CommandRun, next: string): PermitError {
  const step = run.timedOut ? 'Raise its time limit.' : next;
  const message = `${subject} ${howItEnded(run)} on ${workspace.name}${lastWords(workspace)}. ${step}`;
  return new PermitError('COMMAND_FAILED', message);
}

/** The most telling line of the latest run, in brackets. Empty if it printed nothing. */
export function lastWords(workspace: Workspace): string {
  const lines = workspace.lastLines();
  const telling = lines.find((line) => /error/i.test(line) && !/\bthrow /.test(line)) ?? lines.at(-1);
  return telling ? ` (${telling.trim()})` : '';
}

function lastLinesOf(output: string): string[] {
  const lines = output.split(/[\r\n]/).filter((line) => line.trim() !== '');
  return lines.slice(-LINES_SHOWN).map((line) => clip(stripVTControlCharacters(line.slice(0, 2000)), 200));
}
