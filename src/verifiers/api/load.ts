import { PermitError } from '../../core/model/errors.ts';
import { LoadedContract, referredFile } from './openapi/contract.ts';
import type { Contract, UnreadReference } from './openapi/place.ts';
import type { ContractSource } from './openapi/source.ts';

const MAX_FILES = 10_000;

/** Reads a batch of files, and says why for each that it does not read. */
export type ReadContractFiles = (paths: string[]) => Promise<Map<string, ContractSource | UnreadReference>>;

/** Follows references from file to file, one batch per step, for all roots together. */
export async function loadContracts(roots: readonly ContractSource[], read: ReadContractFiles): Promise<Contract[]> {
  const known = new Map<string, ContractSource | UnreadReference>(roots.map((root) => [root.path, root]));
  for (let fresh = [...roots]; fresh.length > 0; ) {
    const wanted = [...new Set(fresh.flatMap(referredFiles))].filter((path) => !known.has(path));
    if (known.size + wanted.length > MAX_FILES) {
      throw new PermitError('TOO_LARGE', `${roots[0]?.path} refers to over ${MAX_FILES} files. Bundle it.`);
    }
    const batch = wanted.length > 0 ? await read(wanted) : new Map<string, UnreadReference>();
    for (const [path, file] of batch) known.set(path, file);
    fresh = [...batch.values()].filter((file) => typeof file !== 'string');
  }
  return roots.map((root) => {
    const files = new Map<string, ContractSource | UnreadReference>([[root.path, root]]);
    for (const file of files.values()) {
      if (typeof file !== 'string')
        for (const path of referredFiles(file)) files.set(path, known.get(path) ?? 'missing');
    }
    return new LoadedContract(root, files);
  });
}

function referredFiles(source: ContractSource): string[] {
  return [...source.refs.keys()].flatMap((ref) => referredFile(source, ref) ?? []);
}
