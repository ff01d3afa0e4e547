import { hasCode } from '../../core/model/errors.ts';
import { briefResult, type VerifierResult } from '../../core/model/verdict.ts';
import { clip } from '../../core/model/words.ts';
import { changedPaths } from '../../io/git/changes.ts';
import type { Range } from '../../io/git/range.ts';
import type { ContractPair } from './compare.ts';
import { findRoots } from './discover.ts';
import { type ApiEvidence, judgeContracts } from './judge.ts';
import { loadContracts } from './load.ts';
import { LoadedContract } from './openapi/contract.ts';
import type { Contract, UnreadReference } from './openapi/place.ts';
import type { ContractSource } from './openapi/source.ts';
import { type ApiSettings, hasRequests } from './settings.ts';
import { Blobs, readTree, type Tree } from './trees.ts';

/** A change to nothing but these cannot reach a contract through a reference. */
const CODE_OR_PROSE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|c|h|cpp|sql|sh|s?css|html|vue|md|rst|png|svg|lock)$/i;
const MAY_REFER_OUT = /\$ref["']?\s*:\s*["']?[^#\s"']|mapping/;

/**
 * Judges every contract that the range changes. Undefined when neither side has one. With `searchAll`, every JSON and
 * YAML file is read before that is said, which a repository with all its objects at hand can afford.
 */
export async function judgeApiRange(
  range: Range,
  settings: ApiSettings,
  { searchAll = false } = {},
): Promise<VerifierResult | undefined> {
  try {
    return await judgeChanged(range, settings, searchAll);
  } catch (error) {
    if (!hasCode(error, 'UNREADABLE', 'TOO_LARGE')) throw error;
    return briefResult('api', { outcome: 'BROKEN', detail: error.message, base: range.base, head: range.head });
  }
}

async function judgeChanged(
  range: Range,
  settings: ApiSettings,
  searchAll: boolean,
): Promise<VerifierResult | undefined> {
  const { repo } = range;
  const [base, head, paths] = await Promise.all([
    readTree(repo, range.base),
    readTree(repo, range.tree),
    changedPaths(repo, range.base, range.tree),
  ]);
  const [changed, blobs] = [new Set(paths), new Blobs(repo)];
  const { roots, partChanged } = await findRoots({ trees: [base, head], changed, blobs, settings, searchAll });
  if (roots.length === 0) return undefined;
  // A change that brings the first contract cannot escape the replay by it.
  if (hasRequests(settings) && !roots.some((path) => blobs.isRoot(base, path))) return undefined;

  const [anyGone, onlyCode] = [
    roots.some((path) => !head.files.has(path)),
    paths.every((path) => CODE_OR_PROSE.test(path)),
  ];
  const mayDiffer = (path: string): boolean =>
    changed.has(path) || anyGone || (!onlyCode && MAY_REFER_OUT.test(blobs.text(head, path) ?? ''));
  // A contract that was unreadable before is not this change's fault, and must not block its repair.
  const faults = new Map(roots.filter(mayDiffer).map((path) => [path, faultOf(blobs, base, path)]));
  const unread = [...faults].flatMap(([file, fault]): ApiEvidence[] => {
    if (fault === undefined || !(changed.has(file) || partChanged)) return [];
    const reason = clip(`the base cannot be read: ${fault}`, 600);
    return [
      {
        class: 'unsure',
        where: 'document',
        reason,
        file,
        line: Number(/:(\d+): /.exec(fault)?.[1] ?? 1),
        side: 'base',
      },
    ];
  });
  const readable = [...faults.keys()].filter((path) => faults.get(path) === undefined);

  const touches = (path: string): boolean => selfAndFolders(path).some((each) => changed.has(each));
  const load = async (tree: Tree): Promise<Map<string, Contract>> => {
    const read = async (wanted: string[]): Promise<Map<string, ContractSource | UnreadReference>> => {
      await blobs.load([base, head], wanted);
      return new Map(wanted.map((path) => [path, blobs.source(tree, path) ?? whyUnread(tree, path, touches(path))]));
    };
    const sources = readable.flatMap((path) => blobs.source(tree, path) ?? []);
    return new Map((await loadContracts(sources, read)).map((contract) => [contract.top.source.path, contract]));
  };
  const [before, after] = [await load(base), await load(head)];
  const pairs = readable.map((path) => ({ base: before.get(path), head: after.get(path) }));
  const isAffected = (contract?: Contract): boolean =>
    [...(contract?.files ?? [])].some(([path, file]) => touches(path) || (file === 'outside' && partChanged));
  const affected = pairs.filter((pair) => isAffected(pair.base) || isAffected(pair.head));
  return judgeContracts(
    affected.map((pair) => withTwin(pair, pairs)),
    { base: range.base, head: range.head },
    unread,
  );
}

function faultOf(blobs: Blobs, tree: Tree, path: string): string | undefined {
  try {
    const source = blobs.source(tree, path);
    if (source) new LoadedContract(source, new Map());
    return undefined;
  } catch (error) {
    if (hasCode(error, 'UNREADABLE', 'TOO_LARGE')) return error.message;
    throw error;
  }
}

/** A contract kept as both JSON and YAML loses nothing when one copy goes. */
function withTwin(pair: ContractPair, all: readonly ContractPair[]): ContractPair {
  const stem = (contract?: Contract): string | undefined => contract?.top.source.path.replace(/\.\w+$/, '');
  return pair.head
    ? pair
    : { ...pair, head: all.find(({ base, head }) => base && stem(head) === stem(pair.base))?.head };
}

/** What a submodule holds is fixed by its commit. What a link leads to can change while the link stays. */
function whyUnread({ links, submodules }: Tree, path: string, isTouched: boolean): UnreadReference {
  const steps = selfAndFolders(path);
  if (steps.some((step) => submodules.has(step))) return isTouched ? 'outside' : 'unchanged';
  return /^(\.\.)?\//.test(path) || steps.some((step) => links.has(step)) ? 'outside' : 'missing';
}

function selfAndFolders(path: string): string[] {
  return path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
}
