import { devNull } from 'node:os';
import { join } from 'node:path';
import { type DiffEntry, type DiffSide, parseGitDiff } from '../../core/formats/git-diff.ts';
import { decodeText } from '../../core/formats/text.ts';
import type { FileChange } from '../../core/model/change.ts';
import { syntaxOf } from '../../core/syntax/change.ts';
import { outlineOfBlob } from '../system/outlines.ts';
import type { RunOptions } from '../system/process.ts';
import { manifestReader } from './manifests.ts';
import { fetchBlobs, readBlobs } from './objects.ts';
import { git, gitBytes, type Repository } from './repository.ts';

const MAX_TEXT_BYTES = 64 * 1024 * 1024;
/** Enough for a UTF-16 manifest or a source file with a stray NUL, and too little for most media. */
const MAX_BINARY_BYTES = 1024 * 1024;

const DIFF_TREE = [
  '-c',
  `core.attributesFile=${devNull}`,
  'diff-tree',
  '-r',
  '--full-index',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--ignore-submodules=none',
];
const WITH_LINES = ['-z', '--raw', '--patch', '--unified=0', '--find-renames', '-l5000'];

/** Git reads `.gitattributes` from the work tree, the index or HEAD. Given none of them, a change cannot hide itself. */
function withoutAttributes({ gitDir }: Repository): RunOptions {
  const nowhere = { GIT_WORK_TREE: gitDir, GIT_INDEX_FILE: join(gitDir, 'no-index'), GIT_ATTR_SOURCE: undefined };
  return { cwd: gitDir, env: { ...nowhere, GIT_ATTR_NOSYSTEM: '1', GIT_DIFF_OPTS: undefined } };
}

/** The whole diff between two commits or trees, with the text of both sides and what the parser finds in them. */
export async function readChanges(repo: Repository, base: string, head: string): Promise<FileChange[]> {
  const entries = parseGitDiff(await git(repo, [...DIFF_TREE, ...WITH_LINES, base, head], withoutAttributes(repo)));
  return (await withTexts(repo, [entries], 'whole'))[0] ?? [];
}

export interface CommitStep {
  commit: string;
  parent?: string;
}

/** What each commit changed against `parent`, in three processes however many there are. Pass them oldest first. */
export async function readChangesOfEach(repo: Repository, commits: readonly CommitStep[]): Promise<FileChange[][]> {
  return withTexts(repo, await diffEach(repo, commits, WITH_LINES), 'edits');
}

/** The files that each commit changed, with no lines. It needs no file's content. */
export function listChangesOfEach(repo: Repository, commits: readonly CommitStep[]): Promise<DiffEntry[][]> {
  return diffEach(repo, commits, ['-z', '--raw', '--no-renames']);
}

/** The lines that each commit changed, in all its files or in `only` these, with no whole texts. */
export async function readLinesOfEach(
  repo: Repository,
  commits: readonly CommitStep[],
  only?: readonly DiffEntry[],
): Promise<FileChange[][]> {
  if (repo.blobless && commits.length > 0) {
    const sides = (only ?? (await listChangesOfEach(repo, commits)).flat()).flatMap((entry) => [entry.old, entry.new]);
    await fetchBlobs(repo, [...new Set(sides.filter(isRegularFile).map(({ id }) => id))]);
  }
  const paths = new Set(only?.map((entry) => `:(top,literal)${entry.new.path}`));
  const diffs = await diffEach(repo, commits, [...WITH_LINES, '--', ...paths]);
  return diffs.map((diff) => diff.map((entry) => toChange(entry, new Map())));
}

async function diffEach(
  repo: Repository,
  commits: readonly CommitStep[],
  how: readonly string[],
): Promise<DiffEntry[][]> {
  if (commits.length === 0) return [];
  const input = commits.map(({ commit, parent }) => `${parent ? `${commit} ${parent}` : commit}\n`).join('');
  const args = [...DIFF_TREE, '--stdin', '--always', '--root', ...how];
  const output = await gitBytes(repo, args, { ...withoutAttributes(repo), input });
  let start = 0;
  return commits.map(({ commit }, index) => {
    // No diff can hold the id of a later commit, so that id marks its end.
    const next = commits[index + 1];
    const from = start + commit.length + 1;
    start = next ? output.indexOf(`${next.commit}\0`, from) : output.length;
    return parseGitDiff(output.toString('utf8', from, start));
  });
}

/** What decides a merge reads each side whole. A replay grants nothing, and meets the same files again and again. */
type Parsing = 'whole' | 'edits';

async function withTexts(repo: Repository, diffs: readonly DiffEntry[][], parsing: Parsing): Promise<FileChange[][]> {
  const entries = diffs.flat();
  const sides = (entry: DiffEntry): string[] => [entry.old, entry.new].filter(isRegularFile).map((side) => side.id);
  const binary = new Set(entries.filter((entry) => entry.binary).flatMap(sides));
  const limit = (id: string): number => (binary.has(id) ? MAX_BINARY_BYTES : MAX_TEXT_BYTES);
  const blobs = await readBlobs(repo, entries.flatMap(sides), limit);
  const texts = new Map([...blobs].map(([id, bytes]) => [id, decodeText(bytes)]));
  const withManifest = manifestReader();
  const changes: FileChange[][] = [];
  for (const diff of diffs) {
    const parsed: FileChange[] = [];
    for (const entry of diff) parsed.push(await withSyntax(await withManifest(toChange(entry, texts)), entry, parsing));
    changes.push(parsed);
  }
  return changes;
}

async function withSyntax(change: FileChange, entry: DiffEntry, parsing: Parsing): Promise<FileChange> {
  const predecessor = { id: entry.old.id, added: change.added, removed: change.removed };
  const [first, next] = parsing === 'edits' ? [{}, { predecessor }] : [];
  const before = await outlineOfBlob(change.oldPath, entry.old.id, change.before, first);
  const after = await outlineOfBlob(change.path, entry.new.id, change.after, next);
  const syntax = syntaxOf(change, before, after);
  return syntax ? { ...change, syntax } : change;
}

export async function changedPaths(repo: Repository, base: string, head: string): Promise<string[]> {
  const args = [...DIFF_TREE, '-z', '--name-only', '--no-renames', base, head];
  return (await git(repo, args, withoutAttributes(repo))).split('\0').filter(Boolean);
}

/** How many lines differ. A file with no lines to count, such as a binary one, counts as one. */
export async function diffSize(repo: Repository, base: string, head: string): Promise<number> {
  const listing = await git(repo, [...DIFF_TREE, '--numstat', '--no-renames', base, head], withoutAttributes(repo));
  const files = listing
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
  return files.reduce((sum, [added, removed]) => sum + (Number(added) + Number(removed) || 1), 0);
}

/** The same for a rebase that changes nothing, white space included. Undefined for an empty diff. */
export async function patchId(repo: Repository, base: string, head: string): Promise<string | undefined> {
  const patch = await gitBytes(repo, [...DIFF_TREE, '--patch', '--no-renames', base, head], withoutAttributes(repo));
  return (await git(repo, ['patch-id', '--verbatim'], { input: patch })).split(' ')[0] || undefined;
}

function isRegularFile(side: DiffSide): boolean {
  return side.mode.startsWith('100');
}

const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const KINDS: Record<string, FileChange['kind']> = { '120000': 'symlink', '160000': 'submodule' };

function toChange(entry: DiffEntry, texts: Map<string, string>): FileChange {
  const textOf = (side: DiffSide): string | undefined => (isRegularFile(side) ? texts.get(side.id) : undefined);
  return {
    status: STATUSES[entry.status] ?? 'modified',
    path: entry.new.path,
    oldPath: entry.old.path,
    kind: KINDS[(entry.status === 'D' ? entry.old : entry.new).mode] ?? 'file',
    binary: entry.binary,
    added: entry.added,
    removed: entry.removed,
    before: textOf(entry.old),
    after: textOf(entry.new),
  };
}
