import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import type { Content } from './state.ts';

/** Null deletes. Modes: `100755` executable, `120000` symlink, `160000` submodule (the content is its commit). */
export type FileChanges = Record<string, Content | null | { content: Content; mode: string }>;

export interface Identity {
  name: string;
  email: string;
}

export interface CommitSpec {
  parents: string[];
  message: string;
  author: Identity;
  committer?: Identity;
  time: string;
  /** The tree to start from; by default the first parent's. */
  tree?: string;
  files?: FileChanges;
}

export function runGit(dir: string, args: string[], input?: Content, env: NodeJS.ProcessEnv = {}) {
  return new Promise<{ code: number | null; stdout: Buffer; stderr: string }>((resolve, reject) => {
    const child = spawn('git', args, {
      cwd: dir,
      env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', LC_ALL: 'C', ...env },
    });
    const chunks: Buffer[] = [];
    let stderr = '';
    child.stdout.on('data', (chunk) => chunks.push(chunk));
    child.stderr.on('data', (chunk) => {
      stderr += chunk;
    });
    child.on('error', reject).on('close', (code) => resolve({ code, stdout: Buffer.concat(chunks), stderr }));
    // Git may exit without reading its input; the exit code tells the story.
    child.stdin.on('error', () => {}).end(input);
  });
}

export async function git(dir: string, args: string[], input?: Content) {
  const { code, stdout, stderr } = await runGit(dir, args, input);
  if (code !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
  return stdout.toString().trimEnd();
}

/** The output, or undefined where git says no. */
export async function askGit(dir: string, args: string[]) {
  const { code, stdout } = await runGit(dir, args);
  return code === 0 ? stdout.toString().trimEnd() : undefined;
}

// Refs stay loose (no gc), so they can be read and written without a process.
const CONFIG = `[core]
bare = true
repositoryformatversion = 0
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
[fastimport]
unpackLimit = 0
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[transfer]
hideRefs = refs/keep-around
[receive]
autogc = false
advertisePushOptions = true
denyDeleteCurrent = ignore
hideRefs = refs/merge-requests
`;

export function initRepository(dir: string, defaultBranch: string, borrowFrom?: string) {
  for (const folder of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags']) {
    mkdirSync(join(dir, folder), { recursive: true });
  }
  writeFileSync(join(dir, 'config'), CONFIG);
  setDefaultBranch(dir, defaultBranch);
  if (borrowFrom) writeFileSync(join(dir, 'objects/info/alternates'), `${join(borrowFrom, 'objects')}\n`);
}

export function setDefaultBranch(dir: string, branch: string) {
  writeFileSync(join(dir, 'HEAD'), `ref: refs/heads/${branch}\n`);
}

export const isValidRef = (ref: string) => !/\.\.|[\s~^:?*[\\]|@\{|\/\/|\/\.|\.lock(\/|$)|[/.]$/.test(ref);

export function readRef(dir: string, ref: string) {
  if (!isValidRef(ref)) return undefined;
  try {
    return readFileSync(join(dir, ref), 'utf8').trim();
  } catch {
    return undefined;
  }
}

export const branchTip = ({ dir }: { dir: string }, branch: string) => readRef(dir, `refs/heads/${branch}`);

/** Names under a prefix such as `refs/heads`, without it. */
export function listRefs(dir: string, prefix: string) {
  return (readdirSync(join(dir, prefix), { recursive: true }) as string[])
    .filter((name) => !name.endsWith('.lock') && statSync(join(dir, prefix, name), { throwIfNoEntry: false })?.isFile())
    .sort();
}

export function writeRef(dir: string, ref: string, sha: string | undefined) {
  const file = join(dir, ref);
  if (sha) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.lock`, `${sha}\n`);
    renameSync(`${file}.lock`, file);
    return;
  }
  rmSync(file);
  for (let up = dirname(ref); up.split('/').length > 2 && readdirSync(join(dir, up)).length === 0; up = dirname(up)) {
    rmdirSync(join(dir, up));
  }
}

/** Writes any number of commits in one process and moves no ref. A parent `:N` is the Nth commit of the list. */
export async function writeCommits(dir: string, commits: CommitSpec[]) {
  const stream: Uint8Array[] = [];
  const line = (text: string) => stream.push(Buffer.from(`${text}\n`));
  const data = (content: Content) => {
    line(`data ${Buffer.byteLength(content)}`);
    stream.push(Buffer.from(content));
    line('');
  };
  commits.forEach(({ parents, message, author, committer = author, time, tree, files = {} }, index) => {
    const when = `${Math.floor(Date.parse(time) / 1000)} +0000`;
    line(`commit refs/scratch\nmark :${index + 1}`);
    line(`author ${author.name} <${author.email}> ${when}\ncommitter ${committer.name} <${committer.email}> ${when}`);
    data(message.endsWith('\n') ? message : `${message}\n`);
    for (const [position, parent] of parents.entries()) line(`${position === 0 ? 'from' : 'merge'} ${parent}`);
    if (tree) line(`M 040000 ${tree} ""`);
    for (const [path, change] of Object.entries(files)) {
      const quoted = `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
      const { content, mode } =
        change && typeof change === 'object' && 'mode' in change ? change : { content: change, mode: '100644' };
      if (content === null) line(`D ${quoted}`);
      else if (mode === '160000') line(`M ${mode} ${content} ${quoted}`);
      else {
        line(`M ${mode} inline ${quoted}`);
        data(content);
      }
    }
    line(`\nget-mark :${index + 1}\nreset refs/scratch\n`);
  });
  return (await git(dir, ['fast-import', '--quiet'], Buffer.concat(stream))).split('\n');
}

export const writeCommit = async (dir: string, commit: CommitSpec) => (await writeCommits(dir, [commit]))[0]!;

export const mergeBase = (dir: string, a: string, b: string) => askGit(dir, ['merge-base', a, b]);

export async function isAncestor(dir: string, ancestor: string, sha: string) {
  return ancestor === sha || (await askGit(dir, ['merge-base', '--is-ancestor', ancestor, sha])) !== undefined;
}

/** The merged tree, or undefined on a conflict. */
export const mergeTree = (dir: string, a: string, b: string) => askGit(dir, ['merge-tree', '--write-tree', a, b]);

/** The tree of `onto` with the change `from`..`to` applied: a cherry-pick, or backwards a revert. */
export async function applyChange(dir: string, onto: string, from: string, to: string) {
  // Git before 2.40 cannot be told the merge base, so both sides are rebuilt on it.
  const trees = (await git(dir, ['rev-parse', `${onto}^{tree}`, `${to}^{tree}`])).split('\n');
  const side = { parents: [from], message: 'Side', author: { name: 'GitLab', email: 'gitlab@example.com' } };
  const time = new Date().toISOString();
  const [ours, theirs] = await writeCommits(
    dir,
    trees.map((tree) => ({ ...side, time, tree })),
  );
  return mergeTree(dir, ours!, theirs!);
}

export async function resolveCommit(dir: string, name: string) {
  return (
    (readRef(dir, `refs/tags/${name}`) && askGit(dir, ['rev-parse', `refs/tags/${name}^{commit}`])) ||
    readRef(dir, `refs/heads/${name}`) ||
    askGit(dir, ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`])
  );
}

export async function readBlob(dir: string, sha: string, path: string) {
  const { code, stdout } = await runGit(dir, ['cat-file', 'blob', `${sha}:${path}`]);
  return code === 0 ? stdout : undefined;
}

export interface Commit {
  id: string;
  parents: string[];
  author: Identity & { date: string };
  committer: Identity & { date: string };
  title: string;
  message: string;
}

/** `git log` with these arguments, newest first. */
export async function readLog(dir: string, args: string[]): Promise<Commit[]> {
  const text = await git(dir, ['log', '-z', '--format=%H%n%P%n%an%n%ae%n%aI%n%cn%n%ce%n%cI%n%B', ...args]);
  return text
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [id, parents, an, ae, ad, cn, ce, cd, ...lines] = entry.split('\n') as any[];
      return {
        id,
        parents: parents.split(' ').filter(Boolean),
        author: { name: an, email: ae, date: ad },
        committer: { name: cn, email: ce, date: cd },
        title: lines[0] ?? '',
        message: lines.join('\n'),
      };
    });
}

const answers = new Map<string, Promise<any>>();

/** For questions about commit ids, whose answers never change. */
export function remembered<T>(key: string, ask: () => Promise<T>): Promise<T> {
  if (!answers.has(key)) answers.set(key, ask());
  return answers.get(key)!;
}

export function readCommit(dir: string, sha: string) {
  return remembered(`${dir} commit ${sha}`, async () => (await readLog(dir, ['-1', sha]))[0]!);
}
