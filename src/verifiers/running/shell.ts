import { spawn } from 'node:child_process';
import { PermitError } from '../../core/model/errors.ts';
import { signalGroup, stopWithChildren } from './process-groups.ts';

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdout: number;
  stderr: number;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export interface CommandRun {
  /** Null when a signal ended the command or its time ran out. */
  exitCode: number | null;
  timedOut: boolean;
  milliseconds: number;
}

/** Runs the user's command in a process group of its own. However it ends, nothing in that group outlives it. */
export async function runShell(command: string, options: ShellOptions): Promise<CommandRun> {
  const { cwd, env, stdout, stderr, timeoutSeconds, signal } = options;
  throwIfCancelled(signal);
  const started = performance.now();
  const child = spawn(command, { shell: true, detached: true, cwd, env, stdio: ['ignore', stdout, stderr] });
  let stopping: Promise<void> | undefined;
  const stop = (): void => {
    stopping ??= stopWithChildren(child.pid);
  };
  const timer = setTimeout(stop, timeoutSeconds * 1000);
  signal?.addEventListener('abort', stop);
  try {
    const exitCode = await new Promise<number | null>((resolve, reject) => {
      child.on('exit', resolve).on('error', (cause) => {
        const message = `Could not start a shell (${cause.message}). Check that the command does not delete its checkout.`;
        reject(new PermitError('COMMAND_FAILED', message, { cause }));
      });
    });
    const milliseconds = performance.now() - started;
    if (stopping) await stopping;
    else signalGroup(child.pid, 'SIGKILL');
    throwIfCancelled(signal);
    return { exitCode: stopping ? null : exitCode, timedOut: stopping !== undefined, milliseconds };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
}

export function howItEnded({ exitCode, timedOut, milliseconds }: CommandRun): string {
  if (timedOut) return `timed out after ${(milliseconds / 1000).toFixed(1)} s`;
  return exitCode === null ? 'was ended by a signal' : `exited with ${exitCode}`;
}

/** The shell's own codes for "not executable" and "not found". */
export function couldNotStart({ exitCode }: CommandRun): boolean {
  return exitCode === 126 || exitCode === 127;
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new PermitError('CANCELLED', 'Cancelled.');
}
