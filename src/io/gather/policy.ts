import { type FileChange, touchedPaths } from '../../core/model/change.ts';
import { PermitError } from '../../core/model/errors.ts';
import { defaultPolicy, POLICY_PATHS } from '../../core/policy/default.ts';
import type { Policy, WrittenPolicy } from '../../core/policy/schema.ts';
import { hasCategoryGlobs, idleGlobs, POLICY_PLACES, refuseMisnamedPolicy } from '../../core/policy/slips.ts';
import { listFiles, readTexts } from '../git/objects.ts';
import type { Repository } from '../git/repository.ts';
import { readText } from '../system/files.ts';

/** The policy that a commit holds, or the built-in one. */
export async function loadPolicyAt(repo: Repository, commit: string): Promise<Policy> {
  return (await readPolicyAt(repo, commit))?.policy ?? defaultPolicy();
}

/** An error names `holder` too, for a policy that is another project's. */
export async function readPolicyAt(
  repo: Repository,
  commit: string,
  holder?: string,
): Promise<WrittenPolicy | undefined> {
  const nearby = await listFiles(repo, commit, POLICY_PLACES);
  const files = nearby.filter(({ path }) => POLICY_PATHS.includes(path));
  if (files.length === 0) refuseMisnamedPolicy(nearby.map(({ path }) => path));
  if (files.length > 1)
    throw new PermitError('POLICY_INVALID', `Both ${files[0]?.path} and ${files[1]?.path} exist. Keep one.`);
  const [found] = await readTexts(repo, files);
  return found && parse(found[1], holder ? `${holder}: ${found[0]}` : found[0]);
}

export async function loadPolicyFile(path: string): Promise<Policy> {
  return (await parse(await readText(path), path)).policy;
}

/** What a reader should know of the policy, given the files of a tree and of a change to it. */
export async function policyNotices(
  repo: Repository,
  tree: string,
  changes: readonly FileChange[],
  policy: Policy,
): Promise<string[]> {
  if (!hasCategoryGlobs(policy)) return [];
  const files = (await listFiles(repo, tree)).map(({ path }) => path);
  return idleGlobs(policy, [...touchedPaths(changes), ...files]);
}

async function parse(text: string, file: string): Promise<WrittenPolicy> {
  return (await import('../../core/policy/parse.ts')).readPolicy(text, file);
}
