import * as z from 'zod';
import { CiLint, type CiNeed, type CiNeeds, ciNeedsOf, describeNeed } from '../../core/formats/ci-needs.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import { DEVELOPER, MAINTAINER, REPORTER } from '../../core/model/setup.ts';
import { type GitLab, ifAllowed, parsed } from '../gitlab/client.ts';
import { showProject } from '../gitlab/projects.ts';
import { accessLevelOf } from '../gitlab/settings.ts';
import type { Project } from './project.ts';

/** A pipeline that an account's merge or rebase would start. */
export interface PipelineAs {
  gitlab: GitLab;
  branch: string;
  /** Where the CI file is read. Default: that branch. */
  commit?: string;
  /** For an account that may not run a pipeline on that branch, so that GitLab cannot tell which jobs would run. */
  includesOnly?: boolean;
}

/** GitLab puts the pipeline together with this token's rights, and keeps nothing. Undefined if the token may not ask. */
export async function readCiNeeds(
  { id, path, ciPath }: Project,
  { gitlab, branch, commit = branch, includesOnly }: PipelineAs,
): Promise<CiNeeds | undefined> {
  const asked = { contentRef: commit, ...(!includesOnly && { dryRun: true, dryRunRef: branch, includeJobs: true }) };
  const lint = await ifAllowed(parsed(CiLint, gitlab.api.Lint.check(id, asked as object)));
  return lint && ciNeedsOf(lint, { path, ciPath, branch });
}

const Rights = z.object({
  protected: z.boolean(),
  developers_can_push: z.boolean(),
  developers_can_merge: z.boolean(),
  can_push: z.boolean(),
});

/** The other project, and the least role there that meets the need. Undefined if this token cannot read its code. */
export async function findNeeded(
  gitlab: GitLab,
  { project, trigger }: CiNeed,
): Promise<{ id: number; role: number; canPush?: boolean } | undefined> {
  const { id, default_branch } = (await ifAllowed(showProject(gitlab, project))) ?? {};
  if (id === undefined || !default_branch) return undefined;
  if (!trigger) return { id, role: REPORTER };
  const rights = await ifAllowed(parsed(Rights, gitlab.api.Branches.show(id, trigger.branch ?? default_branch)));
  const isClosed = rights?.protected && !rights.developers_can_push && !rights.developers_can_merge;
  return { id, role: isClosed ? MAINTAINER : DEVELOPER, canPush: rights?.can_push };
}

/** `gitlab` holds that account's token. */
export async function meetsNeed(gitlab: GitLab, account: Account, need: CiNeed): Promise<boolean> {
  const needed = await findNeeded(gitlab, need);
  if (!needed) return false;
  return !need.trigger || needed.canPush || (await accessLevelOf({ gitlab, id: needed.id }, account.id)) >= needed.role;
}

/** Why that pipeline would fail for lack of this account's rights in other projects. */
export async function whyCiWouldFail(
  project: Project,
  account: Account,
  pipeline: PipelineAs,
): Promise<string | undefined> {
  const found = await readCiNeeds(project, pipeline);
  if (!found) return `GitLab does not let ${account.username} check the CI file`;
  if (found.denied) return `${account.username} cannot read all that the CI file includes (${found.denied})`;
  for (const need of found.needs)
    if (!(await meetsNeed(pipeline.gitlab, account, need)))
      return `the CI file needs ${account.username} to ${describeNeed(need)}`;
  return undefined;
}
