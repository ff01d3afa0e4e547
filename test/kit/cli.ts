import { execFile } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

export interface CliOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

/** Runs the built command as a user would. */
export function permit(args: string[], { cwd, env, input }: CliOptions = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string; json: () => any }>((resolve) => {
    // Extra certificates double Node's start-up, and only an npm download could need them.
    const certificates = args[1] === 'upgrade' ? {} : { NODE_EXTRA_CA_CERTS: undefined };
    const options = { cwd, env: { ...process.env, ...certificates, ...env }, maxBuffer: 1 << 28 };
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr, json: () => JSON.parse(stdout) }),
    );
    child.stdin?.end(input);
  });
}

/** The verdict that ends a verifier's output. */
export function lastVerdict(stdout: string) {
  return JSON.parse(
    stdout
      .trimEnd()
      .split('\n')
      .at(-1)!
      .replace(/^VERDICT /, ''),
  );
}
