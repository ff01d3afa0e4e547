import { setTimeout as sleep } from 'node:timers/promises';
import { PermitError } from '../../core/model/errors.ts';
import type { RunResult } from '../system/process.ts';
import { git, gitFailure, type Repository, tryGit } from './repository.ts';
import { isAncestor } from './revisions.ts';

export interface NewCommit {
  /** Unset for an orphan. */
  parent?: string;
  otherParents?: readonly string[];
  /** The commit whose files to start from, or null for none. Default: `parent`. */
  startFrom?: string | null;
  /** Added to those files, or written over them. */
  files: Record<string, string | Uint8Array>;
  /** Those of `files` that may be run. */
  executable?: readonly string[];
  /** Default: the committer. */
  author?: { name: string; email: string };
  /** Put `[skip ci]` in it if the push should start no pipeline. */
  message: string;
}

const SCRATCH_REF = 'refs/permit/scratch';

/** Makes a commit in one process, with no index or work tree, and moves no ref. */
export async function commitFiles(repo: Repository, commit: NewCommit): Promise<string> {
  const { parent, otherParents = [], startFrom, files, executable = [], author, message } = commit;
  // A push rule may insist on the pusher's own address.
  const { GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email } = { ...process.env, ...repo.env };
  const tree = startFrom && (await git(repo, ['rev-parse', `${startFrom}^{tree}`]));
  const script = [
    `commit ${SCRATCH_REF}\nmark :1\n`,
    author ? `author ${author.name} <${author.email}> now\n` : '',
    `committer ${name || 'Permit Gate'} <${email || 'permit-gate@noreply.invalid'}> now\n`,
    ...data(message),
    parent ? `from ${parent}\n` : '',
    ...otherParents.map((other) => `merge ${other}\n`),
    startFrom === null ? 'deleteall\n' : '',
    tree ? `M 040000 ${tree} ""\n` : '',
    ...Object.entries(files).flatMap(([path, content]) => [
      `M ${executable.includes(path) ? 100755 : 100644} inline ${quoted(path)}\n`,
      ...data(content),
    ]),
    `\nget-mark :1\nreset ${SCRATCH_REF}\n\n`,
  ];
  const input = Buffer.concat(script.map((part) => Buffer.from(part)));
  return git(repo, ['fast-import', '--quiet', '--date-format=now'], { input });
}

function data(content: string | Uint8Array): (string | Uint8Array)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

export interface Push {
  /** A URL or the name of a remote. */
  remote: string;
  /** Undefined deletes the ref. */
  commit: string | undefined;
  /** In full, as `refs/heads/name`. */
  ref: string;
  /** Replace the ref only if it is at this commit; `''` only if it does not exist. Unset: fast-forward only. */
  lease?: string;
  timeoutMs?: number;
}

const ATTEMPTS = 3;
const TIMEOUT_MS = 60_000;
export const QUIET_FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--recurse-submodules=no',
];

/** `rejected` means that someone else moved the ref first. A refusal by the server throws. */
export async function pushRef(repo: Repository, push: Push): Promise<'pushed' | 'rejected'> {
  const { remote, commit = '', ref, lease, timeoutMs = TIMEOUT_MS } = push;
  const args = ['push', '--porcelain', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  if (lease !== undefined) args.push(`--force-with-lease=${ref}:${lease}`);
  for (let attempt = 1; ; attempt++) {
    const result = await tryGit(repo, [...args, '--', remote, `${commit}:${ref}`], { timeoutMs });
    if (result.exitCode === 0) return 'pushed';
    const rejection = /^!\t.*\t\[(?:remote )?rejected\] (.*)$/m.exec(result.stdout.toString())?.[1];
    if (rejection && /declined|denied|prohibited|deny/.test(rejection)) throw refusal(ref, result, rejection);
    if (rejection && attempt === 1) return 'rejected';
    if (!rejection && isPermanent(result)) throw transportFailure('push', result);
    // The answer was lost, now or on an earlier attempt, but the push itself may not have been.
    if (await hasLanded(repo, push)) return 'pushed';
    if (rejection) return 'rejected';
    if (attempt === ATTEMPTS) throw transportFailure('push', result);
    await sleep(250 * attempt);
  }
}

async function hasLanded(repo: Repository, { remote, commit, ref, timeoutMs = TIMEOUT_MS }: Push): Promise<boolean> {
  const listing = await tryGit(repo, ['ls-remote', '--', remote, ref], { timeoutMs });
  if (listing.exitCode !== 0) return false;
  const lines = listing.stdout.toString().split('\n');
  const tip = lines.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0];
  if (tip === commit || !tip || !commit) return tip === commit;
  await tryGit(repo, [...QUIET_FETCH, '--no-filter', '--', remote, ref], { timeoutMs });
  return isAncestor(repo, commit, tip);
}

function refusal(ref: string, { stderr }: RunResult, rejection: string): PermitError {
  const said = /^remote: (\S.*?)\s*$/m.exec(stderr)?.[1] ?? rejection;
  return new PermitError('FORBIDDEN', `The server refused the push to ${ref}: ${said} Check who may push to it.`);
}

const UNAUTHORIZED = /Authentication failed|could not read Username|returned error: 401/;
const FORBIDDEN = /returned error: 403|Permission denied/;
const NOT_FOUND = /repository '.*' not found|does not appear to be a git repository/;

/** Whether asking again would get the same answer. */
export function isPermanent({ stderr }: RunResult): boolean {
  return [UNAUTHORIZED, FORBIDDEN, NOT_FOUND].some((pattern) => pattern.test(stderr));
}

export function transportFailure(command: 'fetch' | 'push', result: RunResult): PermitError {
  const cause = gitFailure([command], result).message.replace(/\.$/, '');
  if (UNAUTHORIZED.test(result.stderr)) return new PermitError('UNAUTHORIZED', `${cause}. Check the token.`);
  if (FORBIDDEN.test(result.stderr))
    return new PermitError('FORBIDDEN', `${cause}. Check the token's role and scopes.`);
  if (NOT_FOUND.test(result.stderr)) return new PermitError('NOT_FOUND', `${cause}. Check the project's path.`);
  return new PermitError('NETWORK', `${cause}. Try again.`);
}
