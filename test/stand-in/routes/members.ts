import { basicUser } from '../entities/users.ts';
import { forbidden, found } from '../errors.ts';
import { list, needRole, paginate, type Request, required, route, withId } from '../server/route.ts';
import { allMembers } from '../services/access.ts';
import { addMember, groupMembers } from '../services/groups.ts';
import type { Instance, User } from '../state.ts';

const member = (gl: Instance, [user, level]: [User, number]) => ({
  ...basicUser(gl, user),
  access_level: level,
  created_at: user.createdAt,
  expires_at: null,
});

const direct = ({ project, group }: Request) => (project ?? group).members;
const all = ({ gl, project, group }: Request) => (project ? allMembers(project) : groupMembers(gl, group));

/** lib/api/members.rb. A project's Maintainer manages its members; a group's takes an Owner. */
export const memberRoutes = (['projects', 'groups'] as const).flatMap((kind) => {
  const manage = (request: Request) => {
    needRole(request, kind === 'groups' ? 'owner' : 'maintainer');
    required(request, 'access_level');
    return [
      withId(request.gl.users, String(request.params.user_id), 'User'),
      Number(request.params.access_level),
    ] as const;
  };
  return [
    ...Object.entries({ 'members/all': all, members: direct }).flatMap(([path, membersOf]) => [
      route(`GET /${kind}/:id/${path}`, '', (request) => {
        const { gl, params } = request;
        const ids = list(params.user_ids);
        const wanted = ([user]: [User, number]) =>
          user.username.includes(params.query ?? '') && (ids.length === 0 || ids.includes(String(user.id)));
        return paginate(request, [...membersOf(request)].filter(wanted), (entry) => member(gl, entry));
      }),
      route(`GET /${kind}/:id/${path}/:user_id`, '', (request) =>
        member(request.gl, found([...membersOf(request)].find(([user]) => String(user.id) === request.params.user_id))),
      ),
    ]),
    route(`POST /${kind}/:id/members`, '', async (request) => {
      const [user, level] = manage(request);
      await addMember(request.gl, request.project ?? request.group, user, level, request.role);
      return member(request.gl, [user, level]);
    }),
    route(`PUT /${kind}/:id/members/:user_id`, '', (request) => {
      const [user, level] = manage(request);
      if (Math.max(level, found(direct(request).get(user))) > request.role) throw forbidden();
      direct(request).set(user, level);
      return member(request.gl, [user, level]);
    }),
  ];
});
