import { commitEntity } from '../entities/repository.ts';
import { forbidden, found, Refusal } from '../errors.ts';
import { branchTip, isAncestor, listRefs, readCommit, resolveCommit } from '../git.ts';
import {
  flag,
  managing,
  needRole,
  paginate,
  Reply,
  type Request,
  removeFrom,
  required,
  route,
} from '../server/route.ts';
import { canPush, protectionsOf } from '../services/access.ts';
import { protectBranch } from '../services/accounts.ts';
import { moveRef } from '../services/pushes.ts';
import { type ProtectedBranch, ROLES } from '../state.ts';

const BRANCHES = '/projects/:id/repository/branches';
const PROTECTED = '/projects/:id/protected_branches';
const LEVEL_NAMES: Record<number, string> = {
  0: 'No one',
  30: 'Developers + Maintainers',
  40: 'Maintainers',
  60: 'Admins',
};

async function branchEntity({ gl, project, user, role }: Request, name: string) {
  const tip = found(branchTip(project, name), 'Branch');
  const main = branchTip(project, project.settings.default_branch);
  const rules = protectionsOf(project, name);
  return {
    name,
    commit: commitEntity(gl, project, await readCommit(project.dir, tip)),
    merged: main !== undefined && tip !== main && (await isAncestor(project.dir, tip, main)),
    protected: rules.length > 0,
    developers_can_push: rules.some((rule) => rule.push === ROLES.developer),
    developers_can_merge: rules.some((rule) => rule.merge === ROLES.developer),
    can_push: canPush(project, user, name, role),
    default: name === project.settings.default_branch,
    web_url: `${gl.url}/${project.path}/-/tree/${name}`,
  };
}

function ruleEntity({ id, name, push, merge, allowForcePush, pushUserIds }: ProtectedBranch) {
  const level = (access_level: number, user_id: number | null = null) => ({
    id,
    access_level,
    access_level_description: LEVEL_NAMES[access_level],
    deploy_key_id: null,
    user_id,
    group_id: null,
  });
  return {
    id,
    name,
    push_access_levels: [level(push), ...pushUserIds.map((userId) => level(ROLES.maintainer, userId))],
    merge_access_levels: [level(merge)],
    allow_force_push: allowForcePush,
    code_owner_approval_required: false,
  };
}

const ruleOf = ({ project, params }: Request) =>
  found(project.protectedBranches.find(({ name }) => name === params.name));

function isWanted(name: string, search = '') {
  if (search.startsWith('^')) return name.startsWith(search.slice(1));
  return search.endsWith('$') ? name.endsWith(search.slice(0, -1)) : name.includes(search);
}

export const branchRoutes = [
  route(`GET ${BRANCHES}`, 'flow job anon', (request) => {
    const { search, regex = '' } = request.params;
    const names = listRefs(request.project.dir, 'refs/heads').filter(
      (name) => isWanted(name, search) && new RegExp(regex).test(name),
    );
    return paginate(request, names, (name) => branchEntity(request, name));
  }),
  route(`GET ${BRANCHES}/:branch`, 'flow anon', (request) => branchEntity(request, request.params.branch)),
  route(`POST ${BRANCHES}`, 'flow', async (request) => {
    const { gl, project, user, role, params } = request;
    required(request, 'branch', 'ref');
    if (!canPush(project, user, params.branch, role)) throw forbidden();
    if (branchTip(project, params.branch)) throw new Refusal(400, 'Branch already exists');
    const to = await resolveCommit(project.dir, params.ref);
    if (!to) throw new Refusal(400, `Invalid reference name: ${params.ref}`);
    await moveRef(gl, project, user, { ref: `refs/heads/${params.branch}`, to });
    return branchEntity(request, params.branch);
  }),
  route(`DELETE ${BRANCHES}/:branch`, '', async (request) => {
    const { gl, project, user, params } = request;
    needRole(request, protectionsOf(project, params.branch).length > 0 ? 'maintainer' : 'developer');
    const from = found(branchTip(project, params.branch), 'Branch');
    if (params.branch === project.settings.default_branch)
      throw new Refusal(400, 'The default branch of a project cannot be deleted.');
    await moveRef(gl, project, user, { ref: `refs/heads/${params.branch}`, from });
    return new Reply(204);
  }),

  route(`GET ${PROTECTED}`, '', (request) => {
    const rules = request.project.protectedBranches.filter(({ name }) => name.includes(request.params.search ?? ''));
    return paginate(request, rules, ruleEntity);
  }),
  route(`GET ${PROTECTED}/:name`, '', (request) => ruleEntity(ruleOf(request))),
  route(`POST ${PROTECTED}`, '', (request) => {
    const { gl, project, params } = request;
    required(request, 'name');
    needRole(request, 'maintainer');
    if (project.protectedBranches.some(({ name }) => name === params.name)) {
      throw new Refusal(409, `Protected branch '${params.name}' already exists`);
    }
    const [push, merge] = ['push_access_level', 'merge_access_level'].map((name) => {
      const level = Number(params[name] ?? ROLES.maintainer);
      if (!(level in LEVEL_NAMES)) throw new Refusal(400, { error: `${name} does not have a valid value` });
      return level;
    });
    const pushUserIds = (params.allowed_to_push ?? []).flatMap((entry: any) => entry.user_id ?? []);
    return ruleEntity(
      protectBranch(gl, project, params.name, {
        push,
        merge,
        pushUserIds,
        allowForcePush: flag(params.allow_force_push) ?? false,
      }),
    );
  }),
  route(`PATCH ${PROTECTED}/:name`, '', (request) => {
    needRole(request, 'maintainer');
    const rule = ruleOf(request);
    rule.allowForcePush = flag(request.params.allow_force_push) ?? rule.allowForcePush;
    return ruleEntity(rule);
  }),
  managing('GET /projects/:id/protected_tags', (request) =>
    paginate(request, request.project.protectedTags, ({ name, create }) => ({
      name,
      create_access_levels: [
        { id: 1, access_level: create, access_level_description: LEVEL_NAMES[create], deploy_key_id: null },
      ],
    })),
  ),
  managing(`DELETE ${PROTECTED}/:name`, (request) => removeFrom(request.project.protectedBranches, ruleOf(request))),
];
