import { DASHBOARD_DIRECTORY, DEFAULT_CI_PATH, MAINTAINER } from '../../../core/model/setup.ts';
import type { Project } from '../../../io/gather/project.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import {
  type Access,
  accessLevelOf,
  listProtectedBranches,
  listProtectedTags,
  listPushRules,
  showPages,
  showSettings,
} from '../../../io/gitlab/settings.ts';
import type { PagesState, RefRule, Site } from '../installation.ts';
import { gatherCiOutline } from './checkout.ts';
import { defaultBranchFiles, type FileSource } from './file-source.ts';

export async function gatherSite(project: Project): Promise<Site> {
  const { id, path, defaultBranch } = project;
  const [settings, rules, pushRules] = await Promise.all([
    showSettings(project),
    gatherRules(project),
    listPushRules(project),
  ]);
  return {
    id,
    path,
    defaultBranch,
    rules,
    pushRules,
    ciPath: ciPathOf(settings.ci_config_path),
    ciEnabled: settings.builds_access_level !== 'disabled',
    pipelineVariablesRole: settings.ci_pipeline_variables_minimum_override_role,
    jobTokenPushes: settings.ci_push_repository_for_job_token_allowed === true,
  };
}

/** Undefined for `file@group/project` and for a URL, which name a file outside the repository. */
function ciPathOf(configured: string | null | undefined): string | undefined {
  if (!configured) return DEFAULT_CI_PATH;
  return /@|^https?:|(^|\/)\.\.\//.test(configured) ? undefined : configured.replace(/^\.\//, '');
}

async function gatherRules(project: ProjectRef): Promise<RefRule[]> {
  const [branches, tags] = await Promise.all([listProtectedBranches(project), listProtectedTags(project)]);
  return Promise.all([
    ...branches.map(async ({ name, push_access_levels: push, merge_access_levels: merge, allow_force_push }) => ({
      kind: 'branch' as const,
      name,
      push: maintainersAmong(push),
      merge: maintainersAmong(merge),
      ...(await othersAmong(project, [...push, ...merge])),
      forcePush: allow_force_push,
    })),
    ...tags.map(async ({ name, create_access_levels: create }) => ({
      kind: 'tag' as const,
      name,
      push: maintainersAmong(create),
      merge: [],
      forcePush: false,
      ...(await othersAmong(project, create)),
    })),
  ]);
}

/** An entry that names a user, group or key carries a level too, which means nothing. */
function roleOf({ access_level, user_id, group_id, deploy_key_id }: Access): number {
  return user_id || group_id || deploy_key_id ? 0 : (access_level ?? 0);
}

function maintainersAmong(entries: readonly Access[]): true | number[] {
  return (
    entries.map(roleOf).some((role) => role > 0 && role <= MAINTAINER) ||
    entries.flatMap(({ user_id }) => user_id ?? [])
  );
}

async function othersAmong(
  project: ProjectRef,
  entries: readonly Access[],
): Promise<Pick<RefRule, 'openTo' | 'alsoOpenTo'>> {
  const [openTo, alsoOpenTo] = [new Set<string>(), new Set<string>()];
  for (const entry of entries) {
    const { user_id, group_id, deploy_key_id } = entry;
    const level = user_id ? await accessLevelOf(project, user_id) : roleOf(entry);
    if (level > 0 && level < MAINTAINER) openTo.add(user_id ? `user ${user_id}` : 'Developers');
    if (group_id) alsoOpenTo.add(`group ${group_id}`);
    if (deploy_key_id) alsoOpenTo.add(`deploy key ${deploy_key_id}`);
  }
  return { openTo: [...openTo], alsoOpenTo: [...alsoOpenTo] };
}

/** A deployment under a path prefix stands beside the main site, and a new main site leaves it alone. */
export async function gatherPages(project: Project, asker: ProjectRef = project): Promise<PagesState> {
  const main = (await showPages(asker))?.deployments.filter(({ path_prefix }) => !path_prefix);
  if (!main) return 'unavailable';
  if (main.some(({ root_directory }) => root_directory !== DASHBOARD_DIRECTORY)) return 'taken';
  // A site whose first pipeline is still running has no deployment yet.
  const files = await defaultBranchFiles(project);
  const ciPath = files && (await gatherCiPath(project, files));
  const ci = files && ciPath ? await gatherCiOutline(files, ciPath) : undefined;
  return ci?.jobs.some(({ publishesPages }) => publishesPages) ? 'taken' : 'free';
}

/** Where the project's CI file is, or can be made. A first one would switch Auto DevOps off. */
export async function gatherCiPath(project: ProjectRef, files: FileSource): Promise<string | undefined> {
  const settings = await showSettings(project);
  const path = ciPathOf(settings.ci_config_path);
  return path && settings.auto_devops_enabled && !files.paths.includes(path) ? undefined : path;
}
