import { decodeText } from '../../core/formats/text.ts';
import { PermitError } from '../../core/model/errors.ts';
import { readBlobs } from '../../io/git/objects.ts';
import { git, type Repository } from '../../io/git/repository.ts';
import { looksLikeContract } from './openapi/contract.ts';
import { type ContractSource, isFields, MAX_CONTRACT_BYTES, parseContractSource } from './openapi/source.ts';

export interface Tree {
  /** Object ids of the regular files, by path. */
  files: Map<string, string>;
  /** Neither symbolic links nor submodules are followed. */
  links: Set<string>;
  submodules: Set<string>;
}

export async function readTree(repo: Repository, tree: string): Promise<Tree> {
  const entries = [
    ...(await git(repo, ['ls-tree', '-r', '-z', '--full-tree', tree])).matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g),
  ];
  const [files, links, submodules] = [new Map<string, string>(), new Set<string>(), new Set<string>()];
  for (const [, mode = '', id = '', path = ''] of entries) {
    if (mode.startsWith('100')) files.set(path, id);
    else (mode === '160000' ? submodules : links).add(path);
  }
  return { files, links, submodules };
}

/** Each object is read once and parsed once, whichever side asks. */
export class Blobs {
  readonly #repo: Repository;
  readonly #texts = new Map<string, string | undefined>();
  readonly #sources = new Map<string, ContractSource>();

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

  source(tree: Tree, path: string): ContractSource | undefined {
    const [text, key] = [this.require(tree, path), `${tree.files.get(path)} ${path}`];
    if (text !== undefined && !this.#sources.has(key)) this.#sources.set(key, parseContractSource(path, text));
    return this.#sources.get(key);
  }

  /** JSON has no indentation to tell a top-level key by, so a file that only embeds a contract is told by parsing. */
  isRoot(tree: Tree, path: string): boolean {
    const text = this.text(tree, path) ?? '';
    if (!looksLikeContract(text)) return false;
    if (!/^\s*\{/.test(text) || /^\s*\{\s*"(openapi|swagger)"/.test(text)) return true;
    try {
      const root = this.source(tree, path)?.root;
      return isFields(root) && ('openapi' in root || 'swagger' in root);
    } catch {
      // It is reported as a broken contract when it is judged.
      return true;
    }
  }
}
