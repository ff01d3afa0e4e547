import { basicProject } from '../entities/repository.ts';
import { badParameter, forbidden, Refusal } from '../errors.ts';
import { listRefs, setDefaultBranch } from '../git.ts';
import { flag, managing, needRole, oneOf, paginate, type Request, required, route, withId } from '../server/route.ts';
import { addProject } from '../services/accounts.ts';
import { commitFiles } from '../services/commits.ts';
import { groupMembers } from '../services/groups.ts';
import { ROLES } from '../state.ts';

const OVERRIDE_ROLE = 'ci_pipeline_variables_minimum_override_role';

export function projectEntity({ gl, project, role, caller }: Request) {
  if (!caller) return basicProject(gl, project);
  // The `ci_` settings are shown only to those who may administer the project.
  const shown = ([key]: [string, unknown]) =>
    role >= ROLES.maintainer || !key.startsWith('ci_') || key === 'ci_config_path';
  return {
    ...basicProject(gl, project),
    ...Object.fromEntries(Object.entries(project.settings).filter(shown)),
    ...(project.forkOf && { forked_from_project: basicProject(gl, project.forkOf) }),
    empty_repo: listRefs(project.dir, 'refs/heads').length === 0,
    permissions: { project_access: role ? { access_level: role, notification_level: 3 } : null, group_access: null },
  };
}

export const projectRoutes = [
  route('GET /projects/:id', 'flow anon', projectEntity),
  route('POST /projects', '', async (request) => {
    const { gl, user, params } = request;
    required(request, 'path', 'namespace_id');
    const group = withId(gl.groups, String(params.namespace_id), 'Namespace');
    const role = groupMembers(gl, group).get(user) ?? 0;
    if (role < ROLES.developer) throw forbidden();
    const path = `${group.path}/${params.path}`;
    if (gl.projects.some((each) => each.path === path))
      throw new Refusal(400, { message: { path: ['has already been taken'] } });
    const project = addProject(gl, path, {
      description: params.description ?? null,
      visibility: params.visibility ?? 'private',
    });
    if (flag(params.initialize_with_readme)) {
      const files = { 'README.md': `# ${params.path}\n` };
      await commitFiles(gl, project, user, { branch: 'main', message: 'Initial commit', files });
    }
    return projectEntity({ ...request, project, role });
  }),
  route('PUT /projects/:id', '', (request) => {
    const { project, params, role } = request;
    const { settings } = project;
    needRole(request, 'maintainer');
    const keys = Object.keys(settings).filter((key) => key in params);
    if (keys.length === 0) throw badParameter('at least one parameter must be provided');
    oneOf(request, 'merge_method', ['merge', 'rebase_merge', 'ff']);
    const overrideRole = oneOf(request, OVERRIDE_ROLE, ['no_one_allowed', 'developer', 'maintainer', 'owner']);
    const needsOwner = ['owner', 'no_one_allowed'].includes(settings[OVERRIDE_ROLE]);
    if (overrideRole && overrideRole !== settings[OVERRIDE_ROLE] && needsOwner && role < ROLES.owner) {
      throw new Refusal(400, `Changing the restrict_user_defined_variables or ${OVERRIDE_ROLE} is not allowed`);
    }
    for (const key of keys) settings[key] = typeof settings[key] === 'boolean' ? flag(params[key]) : params[key];
    setDefaultBranch(project.dir, settings.default_branch);
    return projectEntity(request);
  }),
  managing('GET /projects/:id/pages', ({ gl, project }) => ({
    url: `${gl.storageUrl}/${project.path}`,
    deployments: project.pagesDeployments,
    is_unique_domain_enabled: false,
    force_https: false,
    pages_primary_domain: null,
  })),
  route('POST /projects/:id/fork', '', (request) => {
    const { gl, project, user, params } = request;
    const path = `${params.namespace_path ?? user.username}/${params.path ?? project.path.split('/').at(-1)}`;
    if (gl.projects.some((each) => each.path === path))
      throw new Refusal(409, { message: { path: ['has already been taken'] } });
    const fork = addProject(gl, path, project.settings, project);
    fork.members.set(user, ROLES.owner);
    return projectEntity({ ...request, project: fork, role: ROLES.owner });
  }),
  route('GET /projects/:id/forks', 'flow anon', (request) => {
    const { gl, project } = request;
    return paginate(
      request,
      gl.projects.filter((each) => each.forkOf === project),
      (fork) => basicProject(gl, fork),
    );
  }),
];
