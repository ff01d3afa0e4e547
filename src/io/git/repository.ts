import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { PermitError } from '../../core/model/errors.ts';
import { type RunOptions, type RunResult, runProgram } from '../system/process.ts';

export interface Repository {
  gitDir: string;
  /** Unset for a bare repository. */
  workTree?: string;
  /** Credentials and object directories that every git call on this repository needs. */
  env?: NodeJS.ProcessEnv;
  /** File contents are fetched on demand, so they are best asked for in batches. */
  blobless?: boolean;
}

// A git hook exports these for its own repository, which need not be the one we were asked about.
const INHERITED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
const PREDICTABLE = { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_NO_REPLACE_OBJECTS: '1', GIT_OPTIONAL_LOCKS: '0' };

export function tryGit(repo: Repository, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const location = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: repo.workTree };
  const env = { ...INHERITED, ...PREDICTABLE, ...location, ...repo.env, ...options.env };
  return runProgram('git', args, { cwd: repo.workTree ?? repo.gitDir, ...options, env });
}

export async function gitBytes(repo: Repository, args: readonly string[], options?: RunOptions): Promise<Buffer> {
  const result = await tryGit(repo, args, options);
  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdout;
}

/** The output as text, less its last line break. */
export async function git(repo: Repository, args: readonly string[], options?: RunOptions): Promise<string> {
  return (await gitBytes(repo, args, options)).toString().replace(/\n$/, '');
}

export function gitFailure(args: readonly string[], { stderr, exitCode }: RunResult): PermitError {
  const command = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c');
  const lines = stderr.trim().split('\n');
  const cause = lines.find((line) => /^(fatal|error):/.test(line)) ?? lines.at(-1);
  const next = ADVICE.find(([symptom]) => symptom.test(stderr))?.[1];
  const message = `git ${command} failed: ${exitCode === null ? 'it timed out' : cause}`;
  return new PermitError('GIT_FAILED', next ? `${message.replace(/\.$/, '')}. ${next}` : message);
}

const ADVICE: [RegExp, string][] = [
  [
    /could not read Username|Authentication failed|returned error: 40[13]/,
    'Check that GITLAB_TOKEN is valid, and has the read_repository scope, or write_repository to push.',
  ],
  [/unable to access/, 'Check the address, the network and HTTPS_PROXY.'],
  [/dubious ownership/, 'If you trust it, add it to safe.directory in your git configuration.'],
  [/does not have a commit checked out/, 'Ignore or remove that nested repository, or pass --head HEAD.'],
];

export async function openRepository(dir: string): Promise<Repository> {
  if (!existsSync(dir)) throw new PermitError('USAGE', `There is no directory ${dir}. Check --repo.`);
  const args = ['rev-parse', '--absolute-git-dir', '--is-inside-work-tree', '--show-cdup'];
  const result = await runProgram('git', args, { cwd: dir, env: { ...INHERITED, ...PREDICTABLE } });
  if (result.stderr.includes('not a git repository')) {
    throw new PermitError('USAGE', `${resolve(dir)} is not in a git repository. Run this in one, or pass --repo DIR.`);
  }
  if (result.exitCode !== 0) throw gitFailure(args, result);
  const [gitDir = '', insideWorkTree, up = ''] = result.stdout.toString().split('\n');
  return { gitDir, workTree: insideWorkTree === 'true' ? resolve(await realpath(dir), up) : undefined };
}
