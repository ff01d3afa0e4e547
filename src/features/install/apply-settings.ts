import { generateKey } from '../../core/ledger/keys.ts';
import { hasCode, messageOf, PermitError } from '../../core/model/errors.ts';
import {
  DEVELOPER,
  EXECUTOR_BRANCH,
  EXECUTOR_REF,
  KEY_VARIABLE,
  MAINTAINER,
  REBASE_VARIABLE,
  type SettingChange,
  TOKEN_VARIABLE,
} from '../../core/model/setup.ts';
import type { Project } from '../../io/gather/project.ts';
import { commitFiles, pushRef } from '../../io/git/commit-files.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../io/git/remote.ts';
import { type ProjectRef, withToken } from '../../io/gitlab/projects.ts';
import { createApiToken, createServiceAccount, listServiceAccounts } from '../../io/gitlab/service-accounts.ts';
import {
  accessLevelOf,
  createHook,
  createTrigger,
  refusePipelineVariables,
  storeSecret,
} from '../../io/gitlab/settings.ts';
import { type InstallationInputs, triggerUrl } from './gather/installation.ts';
import type { Installation } from './installation.ts';

const NAME = 'Permit Gate executor';

const EXECUTOR = {
  name: NAME,
  role: MAINTAINER,
  byHand: `Or make a token with the api scope for a bot that is a Maintainer, and run \`permit init\` with ${TOKEN_VARIABLE} set to it.`,
} as const;
const REBASER = {
  name: 'Permit Gate rebaser',
  role: DEVELOPER,
  byHand: `Or make a token with the api scope for a bot that is a Developer, and store it as ${REBASE_VARIABLE} beside ${TOKEN_VARIABLE}. The executor runs without it, but rebases nothing.`,
} as const;

export interface SettingsTarget extends InstallationInputs {
  installation: Installation;
  /** The executor's token, if it is known. */
  token?: string;
}

/** Returns a function that makes one change. Changes come in the plan's order, so a later one uses a token made earlier. */
export function settingsWriter(target: SettingsTarget): (change: SettingChange) => Promise<unknown> {
  const { project, home, ledger, installation } = target;
  let { token } = target;
  // A schedule or trigger stops when its owner leaves, so the executor owns its own where it is a member.
  const starter = (): ProjectRef => (token && home.id === project.id ? withToken(home, token) : home);

  return async (change) => {
    const where = [home, ledger].find(({ path }) => path === change.project) ?? project;
    switch (change.type) {
      case 'protect_branch': {
        const levels = { pushAccessLevel: MAINTAINER, mergeAccessLevel: MAINTAINER, allowForcePush: false } as const;
        return where.gitlab.api.ProtectedBranches.protect(where.id, change.branch, levels);
      }
      case 'push_executor':
        return pushExecutor(where, target.executorFiles(where === home ? installation.home : installation.project));
      case 'refuse_pipeline_variables':
        return refusePipelineVariables(home);
      case 'store_key':
        return storeSecret(home, KEY_VARIABLE, generateKey().privateKey);
      case 'create_account':
        token = await createAccountToken(project, EXECUTOR);
        return storeSecret(home, TOKEN_VARIABLE, token);
      case 'create_rebaser':
        return storeSecret(home, REBASE_VARIABLE, await createAccountToken(project, REBASER));
      case 'store_token':
        return storeSecret(home, TOKEN_VARIABLE, token ?? '');
      case 'create_schedule':
        // Not on the hour, when every other schedule runs.
        return starter().gitlab.api.PipelineSchedules.create(home.id, NAME, EXECUTOR_REF, `${project.id % 60} * * * *`);
      case 'create_webhook':
        return createHook(project, { name: NAME, url: triggerUrl(home), token: await createTrigger(starter(), NAME) });
    }
  };
}

async function pushExecutor({ repo }: Project, files: Record<string, string>): Promise<void> {
  await fetchRefs(repo, [branchSpec(EXECUTOR_BRANCH)]);
  const parent = await fetchedTip(repo, EXECUTOR_BRANCH);
  const message = `${parent ? 'Update' : 'Install'} the Permit Gate executor\n\n[skip ci]\n`;
  const commit = await commitFiles(repo, { parent, startFrom: null, files, message });
  if ((await pushRef(repo, { remote: 'origin', commit, ref: EXECUTOR_REF })) === 'rejected')
    throw new PermitError(
      'GIT_FAILED',
      `GitLab rejected the push to ${EXECUTOR_BRANCH}. Check that no branch is named permit, and try again.`,
    );
}

/** Takes up the account of a run that was cut short. */
async function createAccountToken(
  project: Project,
  { name, role, byHand }: typeof EXECUTOR | typeof REBASER,
): Promise<string> {
  try {
    const account =
      (await listServiceAccounts(project)).find((one) => one.name === name) ??
      (await createServiceAccount(project, name));
    if ((await accessLevelOf(project, account.id)) === 0)
      await project.gitlab.api.ProjectMembers.add(project.id, role, { userId: account.id });
    return await createApiToken(project, account, name);
  } catch (cause) {
    if (hasCode(cause, 'NETWORK')) throw cause;
    throw new PermitError('GITLAB_FAILED', `${messageOf(cause)} ${byHand}`, { cause });
  }
}
