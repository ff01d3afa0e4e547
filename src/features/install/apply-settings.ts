import { generateKey } from '../../core/ledger/keys.ts';
import { PermitError } from '../../core/model/errors.ts';
import {
  EXECUTOR_BRANCH,
  EXECUTOR_REF,
  type InitReport,
  KEY_VARIABLE,
  type SettingChange,
  TOKEN_VARIABLE,
} from '../../core/model/setup.ts';
import { meetsNeed } from '../../io/gather/ci-access.ts';
import type { Project } from '../../io/gather/project.ts';
import { commitFiles, pushRef } from '../../io/git/commit-files.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../../io/git/remote.ts';
import { ifAllowed } from '../../io/gitlab/client.ts';
import { giveRole } from '../../io/gitlab/members.ts';
import { currentUser, type ProjectRef, showProject, withToken } from '../../io/gitlab/projects.ts';
import {
  createHook,
  createTrigger,
  listHooks,
  protectBranch,
  refusePipelineVariables,
  storeSecret,
} from '../../io/gitlab/settings.ts';
import { ACCOUNTS, type AccountUse, awaitAccess, createAccountToken, type Workplace } from './accounts.ts';
import { type InstallationInputs, type Tokens, triggerUrl } from './gather/installation.ts';
import type { Installation } from './installation.ts';

const NAME = ACCOUNTS.executor.name;

export interface SettingsTarget extends InstallationInputs {
  installation: Installation;
  tokens: Tokens;
}

/** Returns a function that makes one change. Changes come in the plan's order, so a later one uses a token made earlier. */
export function settingsWriter(target: SettingsTarget): (change: SettingChange) => Promise<unknown> {
  const { project, home, ledger, installation } = target;
  const tokens = { ...target.tokens };
  const place: Workplace = installation.group
    ? { gitlab: project.gitlab, kind: 'groups', id: installation.group, path: installation.group }
    : { ...project, kind: 'projects' };
  // A schedule or trigger stops when its owner leaves, so the executor owns its own where it is a member.
  const starter = (): ProjectRef =>
    tokens.executor && home.id === project.id ? withToken(home, tokens.executor) : home;

  async function createAccount(use: AccountUse): Promise<void> {
    const token = await createAccountToken(place, installation.accountGroup, use);
    await storeSecret(home, ACCOUNTS[use].variable, token);
    tokens[use] = token;
    const member = withToken(project, token);
    // Anyone sees a public project, so the executor is asked for what takes a Maintainer.
    await awaitAccess(place.path, () =>
      ifAllowed<unknown>(use === 'executor' ? listHooks(member) : showProject(member.gitlab, member.id)),
    );
  }

  async function grantAccess(path: string, use: AccountUse, role: number): Promise<void> {
    const { gitlab } = withToken(project, tokens[use] ?? '');
    const account = await currentUser(gitlab);
    await giveRole({ gitlab: project.gitlab, kind: 'projects', id: path }, account, role);
    await awaitAccess(path, () => meetsNeed(gitlab, account, { project: path }));
  }

  return async (change) => {
    const where = [home, ledger].find(({ path }) => path === change.project) ?? project;
    switch (change.type) {
      case 'protect_branch':
        return protectBranch(where, change.branch);
      case 'push_executor':
        return pushExecutor(where, target.executorFiles(where === home ? installation.home : installation.project));
      case 'refuse_pipeline_variables':
        return refusePipelineVariables(home);
      case 'store_key':
        return storeSecret(home, KEY_VARIABLE, generateKey().privateKey);
      case 'create_account':
        return createAccount('executor');
      case 'create_rebaser':
        return createAccount('rebaser');
      case 'grant_access':
        return grantAccess(change.project, change.account, change.role);
      case 'store_token':
        return storeSecret(home, TOKEN_VARIABLE, tokens.executor ?? '');
      case 'create_schedule': {
        // Not on the hour, when every other schedule runs.
        const minutes = installation.group ? `${project.id % 10}-59/10` : project.id % 60;
        return starter().gitlab.api.PipelineSchedules.create(home.id, NAME, EXECUTOR_REF, `${minutes} * * * *`);
      }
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

/** Each change rests on those before it, so the first that fails ends the run. */
export async function applyInOrder(
  changes: readonly SettingChange[],
  apply: (change: SettingChange) => Promise<unknown>,
): Promise<InitReport['settings']> {
  const results: InitReport['settings'] = changes.map((change) => ({ ...change, state: 'planned' }));
  for (const result of results) {
    try {
      await apply(result);
      result.state = 'done';
    } catch (error) {
      if (!(error instanceof PermitError)) throw error;
      Object.assign(result, { state: 'failed', error: error.message });
      break;
    }
  }
  return results;
}
