import { realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute, normalize, relative, sep } from 'node:path';
import { hasCode } from '../../core/model/errors.ts';
import type { VerifierResult } from '../../core/model/verdict.ts';
import { openRepository } from '../../io/git/repository.ts';
import { readText } from '../../io/system/files.ts';
import { judgeContracts } from './judge.ts';
import { loadContracts } from './load.ts';
import type { Contract, UnreadReference } from './openapi/place.ts';
import { type ContractSource, MAX_CONTRACT_BYTES, parseContractSource } from './openapi/source.ts';

export async function judgeApiFiles(baseFile: string, headFile: string): Promise<VerifierResult> {
  return judgeContracts([{ base: await readContract(baseFile), head: await readContract(headFile) }]);
}

async function readContract(file: string): Promise<Contract | undefined> {
  const root = await readSource(normalize(file).replaceAll(sep, '/'));
  let boundary: string | undefined;
  const [contract] = await loadContracts([root], async (paths) => {
    boundary ??= await boundaryOf(file);
    const files = new Map<string, ContractSource | UnreadReference>();
    for (const path of paths) files.set(path, await readWithin(boundary, path));
    return files;
  });
  return contract;
}

async function readSource(path: string): Promise<ContractSource> {
  return parseContractSource(path, await readText(path, MAX_CONTRACT_BYTES));
}

/** The repository that holds the file. Outside one, the current directory if that holds it, else its own. */
async function boundaryOf(file: string): Promise<string> {
  const [folder, current] = [await realpath(dirname(file)), await realpath('.')];
  const repo = await openRepository(folder).catch((error: unknown) => {
    if (!hasCode(error, 'USAGE')) throw error;
  });
  return repo?.workTree ?? (dirname(current) !== current && holds(current, folder) ? current : folder);
}

async function readWithin(boundary: string, path: string): Promise<ContractSource | UnreadReference> {
  const real = await realpath(path).catch(() => undefined);
  if (!holds(boundary, real ?? path)) return 'outside';
  return real && (await stat(real)).isFile() ? readSource(path) : 'missing';
}

function holds(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return !isAbsolute(steps) && steps.split(sep).every((step) => step !== '..' && step !== '.git');
}
