import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { initRepository, listRefs, readRef, writeRef } from '../git.ts';
import { type Caller, type Instance, type Project, type ProtectedBranch, ROLES, type User } from '../state.ts';

export function addUser(gl: Instance, username: string, details: Partial<User> = {}) {
  const defaults = { name: username, email: `${username}@example.com`, bot: false, state: 'active' as const };
  const user: User = { id: gl.nextId(), username, createdAt: gl.clock.now(), ...defaults, ...details };
  gl.users.push(user);
  return user;
}

export function addToken(gl: Instance, caller: Caller) {
  const token = { access: 'glpat-', job: 'glcbt-', flow: '' }[caller.kind] + randomBytes(16).toString('hex');
  gl.tokens.set(token, caller);
  return token;
}

/** Outermost first. They are made as needed; a user's namespace is no group. */
export function groupsAbove(gl: Instance, path: string) {
  const parts = path.split('/').slice(0, -1);
  if (gl.users.some(({ username }) => username === parts[0])) return [];
  return parts.map((_, depth) => {
    const name = parts.slice(0, depth + 1).join('/');
    if (!gl.groups.some((group) => group.path === name))
      gl.groups.push({ id: gl.nextId(), path: name, members: new Map() });
    return gl.groups.find((group) => group.path === name)!;
  });
}

export function addProject(gl: Instance, path: string, settings: Project['settings'] = {}, forkOf?: Project) {
  const id = gl.nextId();
  const project: Project = {
    id,
    path,
    dir: join(gl.root, `${id}.git`),
    createdAt: gl.clock.now(),
    forkOf,
    settings: {
      description: null,
      default_branch: 'main',
      visibility: 'private',
      archived: false,
      merge_method: 'merge',
      squash_option: 'default_off',
      only_allow_merge_if_pipeline_succeeds: false,
      allow_merge_on_skipped_pipeline: false,
      only_allow_merge_if_all_discussions_are_resolved: false,
      remove_source_branch_after_merge: true,
      autoclose_referenced_issues: true,
      merge_pipelines_enabled: false,
      merge_trains_enabled: false,
      merge_train_enforcement: 'allow_bypass',
      automatic_rebase_enabled: false,
      approvals_before_merge: 0,
      builds_access_level: 'enabled',
      pages_access_level: 'private',
      public_jobs: true,
      keep_latest_artifact: true,
      ci_config_path: '',
      ci_pipeline_variables_minimum_override_role: 'maintainer',
      ci_push_repository_for_job_token_allowed: false,
      ci_allow_fork_pipelines_to_run_in_parent_project: true,
      ...settings,
    },
    members: new Map(),
    groups: groupsAbove(gl, path),
    awaitingAccess: new Set(),
    protectedBranches: [],
    protectedTags: [],
    mergeRequests: [],
    cars: [],
    lastPushers: new Map(),
    issues: [],
    pipelines: [],
    events: [],
    releases: [],
    variables: [],
    schedules: [],
    triggers: [],
    hooks: [],
    pagesDeployments: [],
    catalog: [],
    refQueue: Promise.resolve(),
  };
  initRepository(project.dir, project.settings.default_branch, forkOf?.dir);
  for (const branch of forkOf ? listRefs(forkOf.dir, 'refs/heads') : []) {
    writeRef(project.dir, `refs/heads/${branch}`, readRef(forkOf!.dir, `refs/heads/${branch}`));
  }
  protectBranch(gl, project, project.settings.default_branch);
  gl.projects.push(project);
  return project;
}

export function protectBranch(gl: Instance, project: Project, name: string, levels: Partial<ProtectedBranch> = {}) {
  const defaults = { push: ROLES.maintainer, merge: ROLES.maintainer, allowForcePush: false, pushUserIds: [] };
  const rule: ProtectedBranch = { id: gl.nextId(), name, ...defaults, ...levels };
  project.protectedBranches = [...project.protectedBranches.filter((other) => other.name !== name), rule];
  return rule;
}
