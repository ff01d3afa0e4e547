import { PermitError } from '../../../core/model/errors.ts';
import { DEFAULT_CI_PATH, MAINTAINER, type SettingChange } from '../../../core/model/setup.ts';
import { CONTROL_NAME } from '../../../core/policy/group.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { Project } from '../../../io/gather/project.ts';
import { commitFiles, pushRef } from '../../../io/git/commit-files.ts';
import { type GitLab, parsed } from '../../../io/gitlab/client.ts';
import { currentUser, lookUpMember, ProjectInfo } from '../../../io/gitlab/projects.ts';
import { planSetup, type SetupPlan } from '../checks/installation.ts';
import { findAccountGroup } from '../gather/ci-access.ts';
import type { Site } from '../installation.ts';
import { type Survey, survey } from '../survey.ts';

export async function surveyControl(
  control: Project,
  group: string,
  policy: Policy,
  givenToken?: string,
): Promise<Survey> {
  const user = await currentUser(control.gitlab);
  if ((await lookUpMember(control, user)).accessLevel < MAINTAINER)
    throw new PermitError('FORBIDDEN', `@${user.username} is no Maintainer of ${control.path}. Use the token of one.`);
  return survey({ project: control, home: control, ledger: control, group }, policy, givenToken);
}

/** For a control project that does not exist yet: what a project that GitLab has just made would need. */
export async function planNewControl(
  gitlab: GitLab,
  group: string,
  policy: Policy,
  hasToken: boolean,
): Promise<SetupPlan> {
  const path = `${group}/${CONTROL_NAME}`;
  const site: Site = {
    id: 0,
    path,
    defaultBranch: 'main',
    ciPath: DEFAULT_CI_PATH,
    ciEnabled: true,
    pipelineVariablesRole: 'maintainer',
    jobTokenPushes: false,
    rules: [{ kind: 'branch', name: 'main', openTo: [], alsoOpenTo: [], push: true, merge: true, forcePush: false }],
    pushRules: [],
  };
  const missing = { state: 'missing' } as const;
  const accountGroup = await findAccountGroup({ gitlab, path });
  const given = { id: 0, username: '', bot: true, accessLevel: MAINTAINER, ledgerAccessLevel: MAINTAINER };
  const plan = planSetup({
    ...{ project: site, home: site, ledger: site, group, accountGroup, policy, now: Date.now() },
    ...{
      key: missing,
      rebaser: missing,
      token: hasToken ? { state: 'valid', ...given } : missing,
      tokenIsNew: hasToken,
    },
    ...{ variables: [], leftBehind: [], schedules: [], webhooks: [], pipelineVariableUses: [], members: [] },
    executorBranches: [{ site, exists: false, outdated: ["the executor's pipeline and bundles"] }],
    canMakeRebaser: accountGroup !== undefined,
    pages: 'free',
  });
  const creation: SettingChange = { type: 'create_project', project: path, summary: 'Make this project, private' };
  return { ...plan, changes: [creation, ...plan.changes] };
}

/** With a first commit, because GitLab makes the first branch that is pushed the default one. */
export function createControl({ api }: GitLab, namespaceId: number): Promise<ProjectInfo> {
  const settings = {
    path: CONTROL_NAME,
    namespaceId,
    visibility: 'private',
    initializeWithReadme: true,
    autoDevopsEnabled: false,
  } as const;
  return parsed(
    ProjectInfo,
    api.Projects.create({ ...settings, description: "Permit Gate's policy and executor for this group" }),
  );
}

/** On top of the commit that was read, so that nobody's edit is lost. */
export async function commitToControl(
  { repo, defaultBranch }: Project,
  parent: string | undefined,
  files: Record<string, string>,
): Promise<void> {
  const commit = await commitFiles(repo, {
    parent,
    files,
    message: "Set up the group's Permit Gate policy\n\n[skip ci]\n",
  });
  if ((await pushRef(repo, { remote: 'origin', commit, ref: `refs/heads/${defaultBranch}` })) === 'rejected')
    throw new PermitError('GIT_FAILED', `Someone pushed to ${defaultBranch} meanwhile. Run this again.`);
}
