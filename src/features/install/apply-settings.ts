import { generateKey } from '../../core/ledger/keys.ts';
import { hasCode, messageOf, PermitError } from '../../core/model/errors.ts';
import {
  EXECUTOR_BRANCH,
  EXECUTOR_REF,
  KEY_VARIABLE,
  MAINTAINER,
  type SettingChange,
  TOKEN_VARIABLE,
} from '../../core/model/setup.ts';
import type { Project } from '../../io/gather/project.ts';
import { commitFiles, pushRef } from '../../io/git/commit-files.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../io/git/remote.ts';
import type { ProjectRef } from '../../io/gitlab/projects.ts';
import { createApiToken, createServiceAccount, listServiceAccounts } from '../../io/gitlab/service-accounts.ts';
import {
  accessLevelOf,
  createHook,
  createTrigger,
  refusePipelineVariables,
  storeSecret,
} from '../../io/gitlab/settings.ts';
import { type InstallationInputs, triggerUrl } from './gather/installation.ts';
import { withToken } from './gather/secrets.ts';
import type { Installation } from './installation.ts';

const NAME = 'Permit Gate executor';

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
        token = await createExecutorToken(project);
        return storeSecret(home, TOKEN_VARIABLE, token);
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
async function createExecutorToken(project: Project): Promise<string> {
  try {
    const account =
      (await listServiceAccounts(project)).find(({ name }) => name === NAME) ??
      (await createServiceAccount(project, NAME));
    if ((await accessLevelOf(project, account.id)) === 0)
      await project.gitlab.api.ProjectMembers.add(project.id, MAINTAINER, { userId: account.id });
    return await createApiToken(project, account, NAME);
  } catch (cause) {
    if (hasCode(cause, 'NETWORK')) throw cause;
    const byHand = `Or make a token with the api scope for a bot that is a Maintainer, and run \`permit init\` with ${TOKEN_VARIABLE} set to it.`;
    throw new PermitError('GITLAB_FAILED', `${messageOf(cause)} ${byHand}`, { cause });
  }
}
