import { globMatcher } from '../../core/formats/globs.ts';
import { looksLikeContract } from './openapi/contract.ts';
import type { ApiSettings } from './settings.ts';
import type { Blobs, Tree } from './trees.ts';

const DATA_FILE = /\.(json|ya?ml)$/i;
const API_WORD = /openapi|swagger|(^|[^a-z])(apis?|oas\d?|specs?|contracts?)([^a-z]|$)/i;
const NOT_OURS =
  /(^|\/)(node_modules|vendor|third[_-]party|tests?|__tests__|(__)?fixtures(__)?|testdata|examples?|samples?)\//i;
const NEVER_A_CONTRACT = /(^|\/)(package(-lock)?\.json|pnpm-lock\.yaml|composer\.json|tsconfig[^/]*\.json)$/;
const SCHEMA_WORD = /(^|[\s{,"'])(\$ref|properties|responses|schema|enum|type|allOf|oneOf|anyOf|in)["']?\s*:/;

/** Whether the settings allow a file to be a root. Its content decides whether it is one. */
function mayBeContract({ contracts, ignore }: ApiSettings): (path: string) => boolean {
  const [isListed, isIgnored] = [contracts && globMatcher(contracts), globMatcher(ignore)];
  return (path) =>
    !isIgnored(path) &&
    (isListed?.(path) ?? (DATA_FILE.test(path) && !NOT_OURS.test(path) && !NEVER_A_CONTRACT.test(path)));
}

export interface Search {
  trees: Tree[];
  changed: ReadonlySet<string>;
  blobs: Blobs;
  settings: ApiSettings;
  searchAll: boolean;
}

export interface Found {
  roots: string[];
  /** A file changed that is no root, but reads like a piece of a contract. */
  partChanged: boolean;
}

/** Reads the files that changed or are named like a contract, and the rest only if a part of one may have changed. */
export async function findRoots({ trees, changed, blobs, settings, searchAll }: Search): Promise<Found> {
  const paths = [...new Set(trees.flatMap(({ files }) => [...files.keys()]))];
  const allowed = paths.filter(mayBeContract(settings));
  const isNamed = (path: string): boolean => settings.contracts !== undefined || API_WORD.test(path);
  const says = (path: string, test: (text: string) => boolean): boolean =>
    trees.some((tree) => test(blobs.text(tree, path) ?? ''));

  let candidates = allowed.filter((path) => changed.has(path) || isNamed(path));
  const edited = [...changed].filter((path) => DATA_FILE.test(path) && !NEVER_A_CONTRACT.test(path));
  await blobs.load(trees, [...candidates, ...edited]);
  const partChanged = edited.some(
    (path) => !says(path, looksLikeContract) && says(path, (text) => SCHEMA_WORD.test(text)),
  );
  if (partChanged || (searchAll && !candidates.some((path) => says(path, looksLikeContract)))) {
    candidates = allowed;
    await blobs.load(trees, candidates);
  }
  // A contract that is too large to read must not pass for no contract.
  for (const path of candidates.filter((each) => changed.has(each) && isNamed(each))) {
    for (const tree of trees) blobs.require(tree, path);
  }
  return { roots: candidates.filter((path) => trees.some((tree) => blobs.isRoot(tree, path))), partChanged };
}
