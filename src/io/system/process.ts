import { execFile } from 'node:child_process';
import { PermitError } from '../../core/model/errors.ts';

export interface RunOptions {
  cwd?: string;
  /** Added to this process's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface RunResult {
  /** Null when the program was ended by a signal, as on a timeout. */
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 500 * 1024 * 1024;

/** Runs a program without a shell. A non-zero exit is a result; only failing to run it throws. */
export function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const { cwd, input, timeoutMs: timeout, signal } = options;
  const env = { ...process.env, ...options.env };
  return new Promise((resolve, reject) => {
    const settings = { cwd, env, timeout, signal, encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES } as const;
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') reject(explain(program, error.code, error));
      else resolve({ exitCode: child.exitCode, stdout, stderr: stderr.toString() });
    });
    // A program may exit before it has read its input; its exit code then tells what happened.
    child.stdin?.on('error', () => {}).end(input);
  });
}

function explain(program: string, code: string, cause: Error): PermitError {
  if (code === 'ABORT_ERR') return new PermitError('CANCELLED', 'Cancelled.', { cause });
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
    return new PermitError('TOO_LARGE', `${program} printed more than 500 MB. Split the change.`, { cause });
  }
  return new PermitError('COMMAND_FAILED', `Could not start ${program} (${code}). Check that it is installed.`, {
    cause,
  });
}
