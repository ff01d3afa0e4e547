import { setTimeout as sleep } from 'node:timers/promises';
import { readJsonAs } from '../../core/formats/json.ts';
import { FREEZE_FILE, GROUP_BRANCH, GroupFreeze, type GroupState, MemberState } from '../../core/group/state.ts';
import { PermitError } from '../../core/model/errors.ts';
import { readPolicyAt } from '../gather/policy.ts';
import type { GroupPolicy, Project } from '../gather/project.ts';
import { commitFiles, pushRef, QUIET_FETCH } from '../git/commit-files.ts';
import { listFiles, readTexts } from '../git/objects.ts';
import { branchSpec, fetchedTip } from '../git/remote.ts';
import { git } from '../git/repository.ts';

export interface GroupNow extends GroupPolicy, GroupState {}

const MAX_ATTEMPTS = 30;
const UNREADABLE_FREEZE = { lifted: false, reason: `${FREEZE_FILE} on ${GROUP_BRANCH} cannot be read` };

/** The policy and the state, in one fetch. */
export async function fetchGroup(control: Project): Promise<GroupNow> {
  const { repo, defaultBranch, path } = control;
  await fetchTips(control, [defaultBranch, GROUP_BRANCH]);
  const [policyAt, tip] = await Promise.all([fetchedTip(repo, defaultBranch), fetchedTip(repo, GROUP_BRANCH)]);
  const policy = policyAt ? (await readPolicyAt(repo, policyAt, path))?.policy : undefined;
  if (!policy?.group)
    throw new PermitError('POLICY_INVALID', `${path} has no policy with a group section. Run \`permit init --group\`.`);
  const texts = tip ? await readTexts(repo, await listFiles(repo, tip)) : new Map<string, string>();
  const freeze = texts.has(FREEZE_FILE)
    ? (readJsonAs(GroupFreeze, texts.get(FREEZE_FILE)) ?? UNREADABLE_FREEZE)
    : undefined;
  return {
    control: path,
    policy,
    tip,
    freeze: freeze?.lifted ? undefined : freeze,
    members: [...texts.values()].flatMap((text) => readJsonAs(MemberState, text) ?? []),
  };
}

/** Each writer has files of its own, so one that loses a race only has to write them on the new tip. */
export async function saveGroupFiles(
  control: Project,
  values: Record<string, unknown>,
  subject: string,
): Promise<void> {
  const { repo } = control;
  const files = Object.fromEntries(Object.entries(values).map(([path, value]) => [path, `${JSON.stringify(value)}\n`]));
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    const parent = await fetchedTip(repo, GROUP_BRANCH);
    const commit = await commitFiles(repo, { parent, files, message: `${subject}\n\n[skip ci]\n` });
    if ((await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${GROUP_BRANCH}` })) === 'pushed') return;
    await sleep(Math.random() * 200 * attempt);
    await fetchTips(control, [GROUP_BRANCH]);
  }
  throw new PermitError('GIT_FAILED', `The server kept rejecting the push to ${GROUP_BRANCH}. Run this again.`);
}

/** The state gains a commit with most sweeps, and its history is never read. */
async function fetchTips({ repo }: Project, branches: readonly string[]): Promise<void> {
  await git(repo, [...QUIET_FETCH, '--prune', '--depth=1', '--no-filter', 'origin', ...branches.map(branchSpec)]);
}
