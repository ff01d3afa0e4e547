import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import { EXECUTOR_ENVIRONMENT, MAINTAINER } from '../../core/model/setup.ts';
import type { AccountRef } from '../../core/policy/fields.ts';
import { type GitLab, ifAllowed, parsed, parsedList } from './client.ts';
import type { ProjectRef } from './projects.ts';
import { Refusal } from './requester.ts';

const ALL = { perPage: 100 };

const Settings = z.object({
  ci_config_path: z.string().nullish(),
  builds_access_level: z.string().optional(),
  auto_devops_enabled: z.boolean().nullish(),
  ci_pipeline_variables_minimum_override_role: z.string().optional(),
  ci_push_repository_for_job_token_allowed: z.boolean().nullish(),
});

/** Only a Maintainer is shown the `ci_` settings. */
export function showSettings({ gitlab, id }: ProjectRef): Promise<z.infer<typeof Settings>> {
  return parsed(Settings, gitlab.api.Projects.show(id));
}

const Access = z.object({
  access_level: z.int().nullable(),
  access_level_description: z.string().nullish(),
  user_id: z.int().nullish(),
  group_id: z.int().nullish(),
  deploy_key_id: z.int().nullish(),
});
export type Access = z.infer<typeof Access>;

const ProtectedBranch = z.object({
  name: z.string(),
  push_access_levels: z.array(Access),
  merge_access_levels: z.array(Access),
  allow_force_push: z.boolean().default(false),
});

export function listProtectedBranches({ gitlab, id }: ProjectRef): Promise<z.infer<typeof ProtectedBranch>[]> {
  return parsed(z.array(ProtectedBranch), gitlab.api.ProtectedBranches.all(id, ALL as object));
}

const ProtectedTag = z.object({ name: z.string(), create_access_levels: z.array(Access) });

export function listProtectedTags({ gitlab, id }: ProjectRef): Promise<z.infer<typeof ProtectedTag>[]> {
  return parsed(z.array(ProtectedTag), gitlab.api.ProtectedTags.all(id, ALL as object));
}

const BINDING_PUSH_RULES = [
  'branch_name_regex',
  'commit_message_regex',
  'author_email_regex',
  'member_check',
  'commit_committer_check',
  'commit_committer_name_check',
  'reject_unsigned_commits',
  'reject_non_dco_commits',
];

/** The route needs Premium, and answers null for a project that has no rules. */
export async function listPushRules({ gitlab, id }: ProjectRef): Promise<string[]> {
  const answer = await ifAllowed(gitlab.api.requester.get(`projects/${id}/push_rule`));
  const rules = z.record(z.string(), z.unknown()).safeParse(answer?.body).data;
  return BINDING_PUSH_RULES.filter((name) => rules?.[name]);
}

const Variable = z.object({
  key: z.string(),
  /** Null when it is hidden. */
  value: z.string().nullable(),
  environment_scope: z.string().default('*'),
  protected: z.boolean(),
  masked: z.boolean(),
});
export type Variable = z.infer<typeof Variable>;

export function listVariables({ gitlab, id }: ProjectRef): Promise<Variable[]> {
  return parsed(z.array(Variable), gitlab.api.ProjectVariables.all(id, ALL));
}

const PipelineSchedule = z.object({
  id: z.int(),
  description: z.string(),
  ref: z.string(),
  cron: z.string(),
  active: z.boolean(),
  variables: z.array(z.unknown()).nullish(),
});

/** The list leaves out a schedule's variables, so each is read by itself. */
export async function listSchedules({ gitlab, id }: ProjectRef): Promise<z.infer<typeof PipelineSchedule>[]> {
  const listed = await parsedList(z.object({ id: z.int() }), gitlab.api.PipelineSchedules.all(id, ALL));
  return Promise.all(listed.map((each) => parsed(PipelineSchedule, gitlab.api.PipelineSchedules.show(id, each.id))));
}

const Hook = z.looseObject({ id: z.int(), url: z.string(), alert_status: z.string().default('executable') });

export function listHooks({ gitlab, id }: ProjectRef): Promise<z.infer<typeof Hook>[]> {
  return parsedList(Hook, gitlab.api.ProjectHooks.all(id, ALL));
}

const Pages = z.object({
  deployments: z.array(z.object({ path_prefix: z.string().nullish(), root_directory: z.string().nullish() })),
});

/** Undefined when Pages is off, or the token is no Maintainer's. */
export function showPages({ gitlab, id }: ProjectRef): Promise<z.infer<typeof Pages> | undefined> {
  return ifAllowed(parsed(Pages, gitlab.api.GitlabPages.showSettings(id)));
}

const OwnToken = z.object({
  scopes: z.array(z.string()),
  granular: z.boolean().default(false),
  expires_at: z.string().nullish(),
});

export function showOwnToken({ api }: GitLab): Promise<z.infer<typeof OwnToken> | undefined> {
  return ifAllowed(parsed(OwnToken, api.PersonalAccessTokens.show()));
}

const Member = Account.extend({ name: z.string().default(''), access_level: z.int() });
export type Member = z.infer<typeof Member>;

/** With inherited members. A large group is cut at 1,000. */
export function listMembers(
  { gitlab, id }: ProjectRef,
  filter: { query?: string; userIds?: number[] } = {},
): Promise<Member[]> {
  return parsedList(
    Member,
    gitlab.api.ProjectMembers.all(id, { includeInherited: true, maxPages: 10, ...ALL, ...filter }),
  );
}

/** The account's role in the project; 0 if it has none. */
export async function accessLevelOf(project: ProjectRef, account: AccountRef): Promise<number> {
  const username = String(account).replace(/^@/, '').toLowerCase();
  const members = await listMembers(
    project,
    typeof account === 'number' ? { userIds: [account] } : { query: username },
  );
  const isMeant = (member: Member): boolean => member.id === account || member.username.toLowerCase() === username;
  return members.find(isMeant)?.access_level ?? 0;
}

/** Only Maintainers push, and nobody by force. A rule of that name that exists already is left as it is. */
export async function protectBranch({ gitlab, id }: ProjectRef, branch: string): Promise<void> {
  const levels = { pushAccessLevel: MAINTAINER, mergeAccessLevel: MAINTAINER, allowForcePush: false } as const;
  await gitlab.api.ProtectedBranches.protect(id, branch, levels).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.status === 409)) throw error;
  });
}

export async function refusePipelineVariables({ gitlab, id }: ProjectRef): Promise<void> {
  await gitlab.api.Projects.edit(id, { ciPipelineVariablesMinimumOverrideRole: 'no_one_allowed' } as object);
}

/** Masked but not hidden: a Maintainer could print it from a job anyway, and this way `permit doctor` can check it. */
export async function storeSecret(project: ProjectRef, key: string, value: string): Promise<void> {
  const { gitlab, id } = project;
  const settings = { protected: true, masked: true, raw: true, environmentScope: EXECUTOR_ENVIRONMENT };
  const exists = (await listVariables(project)).some(
    (each) => each.key === key && each.environment_scope === EXECUTOR_ENVIRONMENT,
  );
  if (exists)
    await gitlab.api.ProjectVariables.edit(id, key, value, {
      ...settings,
      filter: { environment_scope: EXECUTOR_ENVIRONMENT },
    });
  else await gitlab.api.ProjectVariables.create(id, key, value, settings);
}

const Trigger = z.object({ description: z.string().nullable(), token: z.string() });

/** Only its owner is shown a trigger's whole token. One that an earlier run left unused is taken up. */
export async function createTrigger({ gitlab, id }: ProjectRef, description: string): Promise<string> {
  const triggers = await parsed(z.array(Trigger), gitlab.api.PipelineTriggerTokens.all(id, ALL));
  const own = triggers.find((each) => each.description === description && each.token.length > 4);
  return (own ?? (await parsed(Trigger, gitlab.api.PipelineTriggerTokens.create(id, description)))).token;
}

/** For merge request events only. As a URL variable, the token is never shown again. */
export async function createHook(
  { gitlab, id }: ProjectRef,
  { name, url, token }: Record<'name' | 'url' | 'token', string>,
): Promise<void> {
  const settings = {
    name,
    mergeRequestsEvents: true,
    pushEvents: false,
    urlVariables: [{ key: 'token', value: token }],
  };
  await gitlab.api.ProjectHooks.add(id, `${url}?token={token}`, settings);
}
