import { looksLikeContract } from '../../formats/openapi/contract.ts';
import type { Contract, Unread } from '../../formats/openapi/place.ts';
import { isFields, MAX_CONTRACT_BYTES, parseSource, type Source } from '../../formats/openapi/source.ts';
import { decodeText } from '../../formats/text.ts';
import { changedPaths } from '../../git/changes.ts';
import { readBlobs } from '../../git/objects.ts';
import type { Range } from '../../git/range.ts';
import { git, type Repository } from '../../git/repository.ts';
import { PermitError } from '../../model/errors.ts';
import type { VerifierResult } from '../../model/verdict.ts';
import type { ApiSettings } from '../../policy/verifiers/api.ts';
import type { ContractPair } from './compare.ts';
import { isNamedLikeContract, looksLikePart, mayBeContract } from './discover.ts';
import { judgeContracts } from './judge.ts';
import { loadContracts } from './load.ts';

interface Tree {
  /** Object ids of the regular files, by path. */
  files: Map<string, string>;
  /** Symbolic links and submodules, which are not followed. */
  links: string[];
}

/**
 * Judges every contract that the range changes. Undefined when neither side has one. With `searchAll`, every JSON and
 * YAML file is read before that is said, which a repository with all its objects at hand can afford.
 */
export async function judgeApiRange(
  range: Range,
  settings: ApiSettings,
  { searchAll = false } = {},
): Promise<VerifierResult | undefined> {
  const { repo } = range;
  const [base, head, changedList] = await Promise.all([
    readTree(repo, range.base),
    readTree(repo, range.tree),
    changedPaths(repo, range.base, range.tree),
  ]);
  const [changed, blobs] = [new Set(changedList), new Blobs(repo)];
  const roots = await findRoots([base, head], changed, blobs, settings, searchAll);
  if (roots.length === 0) return undefined;

  const touches = (path: string): boolean => [...changed].some((each) => path === each || path.startsWith(`${each}/`));
  const load = async (tree: Tree): Promise<Map<string, Contract>> => {
    const read = async (paths: string[]): Promise<Map<string, Source | Unread>> => {
      await blobs.load([base, head], paths);
      return new Map(paths.map((path) => [path, blobs.source(tree, path) ?? whyUnread(tree, path, touches)]));
    };
    const sources = roots.flatMap((path) => blobs.source(tree, path) ?? []);
    return new Map((await loadContracts(sources, read)).map((contract) => [contract.top.source.path, contract]));
  };
  const commits = { base: range.base, head: range.head };
  const mayMatter = (path: string): boolean =>
    roots.includes(path) || /\.(json|ya?ml)$|(^|\/)[^./]+$/i.test(path) || head.links.includes(path);
  if (!changedList.some(mayMatter)) return judgeContracts([], commits);

  const [before, after] = [await load(base), await load(head)];
  const pairs = roots.map((path) => ({ base: before.get(path), head: after.get(path) }));
  const isChanged = (pair: ContractPair): boolean =>
    [pair.base, pair.head].some((contract) => [...(contract?.files.keys() ?? [])].some(touches));
  return judgeContracts(
    pairs.filter(isChanged).map((pair) => withTwin(pair, pairs)),
    commits,
  );
}

/** A contract kept as both JSON and YAML loses nothing when one copy goes. */
function withTwin(pair: ContractPair, all: readonly ContractPair[]): ContractPair {
  const stem = (contract?: Contract): string | undefined => contract?.top.source.path.replace(/\.\w+$/, '');
  return pair.head
    ? pair
    : { ...pair, head: all.find(({ base, head }) => base && stem(head) === stem(pair.base))?.head };
}

function whyUnread({ links }: Tree, path: string, touches: (path: string) => boolean): Unread {
  if (/^(\.\.)?\//.test(path)) return 'outside';
  return links.some((link) => path === link || path.startsWith(`${link}/`))
    ? touches(path)
      ? 'outside'
      : 'unchanged'
    : 'missing';
}

/** Reads the files that changed or are named like a contract, and the rest only if a part of one may have changed. */
async function findRoots(
  trees: Tree[],
  changed: Set<string>,
  blobs: Blobs,
  settings: ApiSettings,
  searchAll: boolean,
): Promise<string[]> {
  const allowed = [...new Set(trees.flatMap(({ files }) => [...files.keys()]))].filter((path) =>
    mayBeContract(path, settings),
  );
  const says = (path: string, test: (text: string) => boolean): boolean =>
    trees.some((tree) => test(blobs.text(tree, path) ?? ''));
  let candidates = allowed.filter((path) => settings.contracts || changed.has(path) || isNamedLikeContract(path));
  await blobs.load(trees, candidates);
  const mayBePart = (path: string): boolean =>
    changed.has(path) && !says(path, looksLikeContract) && says(path, looksLikePart);
  if (candidates.some(mayBePart) || (searchAll && !candidates.some((path) => says(path, looksLikeContract)))) {
    candidates = allowed;
    await blobs.load(trees, candidates);
  }
  return candidates.filter((path) => {
    // A contract that is too large to read must not pass for no contract.
    if (changed.has(path) && (settings.contracts || isNamedLikeContract(path)))
      for (const tree of trees) blobs.require(tree, path);
    return trees.some((tree) => blobs.isRoot(tree, path));
  });
}

async function readTree(repo: Repository, tree: string): Promise<Tree> {
  const entries = [
    ...(await git(repo, ['ls-tree', '-r', '-z', '--full-tree', tree])).matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g),
  ];
  const [files, links] = [new Map<string, string>(), [] as string[]];
  for (const [, mode = '', id = '', path = ''] of entries) {
    if (mode.startsWith('100')) files.set(path, id);
    else links.push(path);
  }
  return { files, links };
}

/** Each object is read once and parsed once, whichever side asks. */
class Blobs {
  readonly #repo: Repository;
  readonly #texts = new Map<string, string | undefined>();
  readonly #sources = new Map<string, Source>();

  constructor(repo: Repository) {
    this.#repo = repo;
  }

  async load(trees: readonly Tree[], paths: readonly string[]): Promise<void> {
    const ids = trees
      .flatMap(({ files }) => paths.flatMap((path) => files.get(path) ?? []))
      .filter((id) => !this.#texts.has(id));
    const blobs = await readBlobs(this.#repo, ids, () => MAX_CONTRACT_BYTES);
    for (const id of new Set(ids)) {
      const bytes = blobs.get(id);
      this.#texts.set(id, bytes && decodeText(bytes));
    }
  }

  text({ files }: Tree, path: string): string | undefined {
    return this.#texts.get(files.get(path) ?? '');
  }

  require(tree: Tree, path: string): string | undefined {
    const text = this.text(tree, path);
    if (text !== undefined || !tree.files.has(path)) return text;
    throw new PermitError('TOO_LARGE', `${path} is over the limit of 64 MB. Split it, or list it under ignore.`);
  }

  source(tree: Tree, path: string): Source | undefined {
    const [text, key] = [this.require(tree, path), `${tree.files.get(path)} ${path}`];
    if (text !== undefined && !this.#sources.has(key)) this.#sources.set(key, parseSource(path, text));
    return this.#sources.get(key);
  }

  /** JSON has no indentation to tell a top-level key by, so a file that only embeds a contract is told by parsing. */
  isRoot(tree: Tree, path: string): boolean {
    const text = this.text(tree, path) ?? '';
    if (!looksLikeContract(text)) return false;
    if (!/^\s*\{/.test(text) || /^\s*\{\s*"(openapi|swagger)"/.test(text)) return true;
    const root = this.source(tree, path)?.root;
    return isFields(root) && ('openapi' in root || 'swagger' in root);
  }
}
