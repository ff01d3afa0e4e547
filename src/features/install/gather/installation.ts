import type { WantedItem } from '../../../core/model/ai-catalog.ts';
import {
  EXECUTOR_BRANCH,
  EXECUTOR_ENVIRONMENT,
  EXECUTOR_REF,
  KEY_VARIABLE,
  MAINTAINER,
  REBASE_VARIABLE,
  TOKEN_VARIABLE,
} from '../../../core/model/setup.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { Project } from '../../../io/gather/project.ts';
import { git } from '../../../io/git/repository.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { groupRoleOf } from '../../../io/gitlab/groups.ts';
import { listPipelines } from '../../../io/gitlab/pipelines.ts';
import { type ProjectRef, withToken } from '../../../io/gitlab/projects.ts';
import { listServiceAccounts } from '../../../io/gitlab/service-accounts.ts';
import { accessLevelOf, listHooks, listMembers, listSchedules, listVariables } from '../../../io/gitlab/settings.ts';
import { servedProject } from '../formats/executor-pipeline.ts';
import type { Installation, Site, Webhook } from '../installation.ts';
import { gatherCiOutline } from './checkout.ts';
import { findAccountGroup, gatherCiAccess } from './ci-access.ts';
import { branchFiles, defaultBranchFiles } from './file-source.ts';
import { gatherFlows } from './flows.ts';
import { describeKey, describeToken } from './secrets.ts';
import { gatherPages, gatherSite } from './site.ts';

export const SECRETS = [KEY_VARIABLE, TOKEN_VARIABLE, REBASE_VARIABLE];

/** The gated project, the one that runs the executor and the one that holds the ledger: often all the same. */
export interface Projects {
  project: Project;
  home: Project;
  ledger: Project;
  /** Set where all three are this group's control project. */
  group?: string;
}

export interface InstallationInputs extends Projects {
  policy: Policy;
  /** What a project's executor branch should hold. */
  executorFiles(site: Site): Record<string, string>;
  /** The flow that this package ships. */
  gate: WantedItem;
  /** A token that the caller wants the executor to use. */
  givenToken?: string;
}

export type Tokens = Partial<Record<'executor' | 'rebaser', string>>;

/** The stored tokens are returned apart from the facts, so that nothing which reports them can show them. */
export async function gatherInstallation(
  inputs: InstallationInputs,
): Promise<{ installation: Installation; tokens: Tokens }> {
  const { project, home, ledger, policy, givenToken, group } = inputs;
  const site = await gatherSite(project);
  const siteOf = async (other: Project): Promise<Site> => (other.id === project.id ? site : gatherSite(other));
  const homeSite = await siteOf(home);
  const executorBranches = [await gatherBranch(inputs, project, site)];
  if (home.id !== project.id) executorBranches.push(await gatherBranch(inputs, home, homeSite));

  // With CI/CD switched off, GitLab refuses everything about pipelines.
  const orNone = async <T>(list: () => Promise<T[]>): Promise<T[]> => (homeSite.ciEnabled ? list() : []);
  const variables = await orNone(() => listVariables(home));
  const stored = (key: string): string | null | undefined =>
    variables.find((each) => each.key === key && each.environment_scope === EXECUTOR_ENVIRONMENT)?.value;
  const [storedKey, storedToken] = [stored(KEY_VARIABLE), stored(TOKEN_VARIABLE)];
  const token = givenToken ?? storedToken;
  const rebaseToken = stored(REBASE_VARIABLE);
  const runs = await orNone(() => listPipelines(home, { ref: EXECUTOR_BRANCH, maxPages: 1 }));
  const lastRun = runs.find(({ status }) => status === 'success' || status === 'failed');
  const accounts = [...Object.values(policy.agents).flatMap((agent) => agent.accounts), ...policy.trust.flowAccounts];

  const described = await describeToken(token, project, ledger);
  // The job that publishes asks with the executor's token, which may see less than the caller's.
  const publisher = token && described.state === 'valid' ? withToken(home, token) : home;
  const left = home.id !== project.id && site.ciEnabled ? await listVariables(project) : [];
  const tokens = { executor: token ?? undefined, rebaser: rebaseToken ?? undefined };
  const rebaser = await describeToken(rebaseToken, project, project);
  const accountGroup = await findAccountGroup(project);
  const mayMakeOwn = async (): Promise<boolean> =>
    !group && !!(await ifAllowed(listServiceAccounts({ ...project, kind: 'projects' })));

  const installation: Installation = {
    group,
    outsiders: group ? await gatherOutsiders(home, group) : undefined,
    project: site,
    home: homeSite,
    ledger: await siteOf(ledger),
    executorBranches,
    variables: variables
      .filter(({ key, value }) => SECRETS.includes(key) || (value && [storedKey, token, rebaseToken].includes(value)))
      .map(({ key, environment_scope: scope, protected: isProtected, masked }) => ({
        key,
        scope,
        protected: isProtected,
        masked,
      })),
    key: describeKey(storedKey),
    leftBehind: left.map(({ key }) => key).filter((key) => SECRETS.includes(key)),
    token: described,
    rebaser,
    canMakeRebaser: rebaseToken !== undefined || accountGroup !== undefined || (await mayMakeOwn()),
    accountGroup,
    ciAccess:
      site.ciEnabled && !group ? await gatherCiAccess(project, { token: described, rebaser }, tokens) : undefined,
    tokenIsNew: givenToken !== undefined && givenToken !== storedToken,
    schedules: (await orNone(() => listSchedules(home))).map(({ ref, variables: given, ...schedule }) => ({
      ...schedule,
      forExecutor: runsExecutor({ ref }),
      hasVariables: !!given?.length,
    })),
    webhooks: await gatherWebhooks(project, home),
    pipelineVariableUses: await gatherVariableUses(home, homeSite),
    lastRun: lastRun && { status: lastRun.status, url: lastRun.web_url },
    pages: policy.dashboard.publish === 'pages' ? await gatherPages(home, publisher) : 'free',
    flows: await gatherFlows(project, inputs.gate),
    members: await Promise.all(
      accounts.map(async (account) => ({ account, accessLevel: await accessLevelOf(project, account) })),
    ),
  };
  return { installation, tokens };
}

async function gatherOutsiders(control: Project, group: string): Promise<string[]> {
  const outsiders: string[] = [];
  for (const { id, username, access_level } of await listMembers(control))
    if (access_level >= MAINTAINER && (await groupRoleOf(control.gitlab, group, id)) < MAINTAINER)
      outsiders.push(username);
  return outsiders;
}

async function gatherBranch(
  { executorFiles }: InstallationInputs,
  { repo }: Project,
  site: Site,
): Promise<Installation['executorBranches'][number]> {
  const files = await branchFiles(repo, EXECUTOR_BRANCH);
  const held = files?.ids ?? new Map<string, string>();
  const wanted = new Map<string, string>();
  for (const [path, input] of Object.entries(executorFiles(site)))
    wanted.set(path, await git(repo, ['hash-object', '--stdin'], { input }));
  const outdated = [...new Set([...wanted.keys(), ...held.keys()])].filter(
    (path) => held.get(path) !== wanted.get(path),
  );
  const pipeline = site.ciPath && (await files?.read(site.ciPath));
  return {
    site,
    exists: files !== undefined,
    outdated,
    serves: pipeline ? servedProject(pipeline, site.id) : undefined,
  };
}

/** The full ref, because a tag of the same name would make the short one ambiguous. */
export function triggerUrl({ gitlab, id }: Project): string {
  return `${gitlab.connection.host}/api/v4/projects/${id}/ref/${encodeURIComponent(EXECUTOR_REF)}/trigger/pipeline`;
}

export function startsExecutorOf(home: ProjectRef, { url }: { url: string }): boolean {
  return new RegExp(`/projects/${home.id}/ref/(refs/heads/)?${EXECUTOR_BRANCH}/trigger/pipeline`).test(
    url.replace(/%2F/gi, '/'),
  );
}

export function runsExecutor({ ref }: { ref: string }): boolean {
  return ref === EXECUTOR_REF || ref === EXECUTOR_BRANCH;
}

async function gatherWebhooks(project: Project, home: Project): Promise<Webhook[]> {
  return (await listHooks(project))
    .filter((hook) => startsExecutorOf(home, hook))
    .map((hook) => ({
      events: Object.keys(hook)
        .filter((key) => key.endsWith('_events') && hook[key] === true)
        .map((key) => key.replace(/_events$/, '')),
      disabled: hook.alert_status !== 'executable',
    }));
}

async function gatherVariableUses(home: Project, { ciPath, pipelineVariablesRole }: Site): Promise<string[]> {
  if (!ciPath || pipelineVariablesRole === 'no_one_allowed') return [];
  const files = await defaultBranchFiles(home);
  return (files && (await gatherCiOutline(files, ciPath)))?.pipelineVariableUses ?? [];
}
