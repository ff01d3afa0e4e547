import { basicUser, ownProfile, userProfile } from '../entities/users.ts';
import { forbidden, found, Refusal } from '../errors.ts';
import { list, managing, paginate, required, route } from '../server/route.ts';
import type { Instance, User } from '../state.ts';

const member = (gl: Instance, [user, level]: [User, number]) => ({
  ...basicUser(gl, user),
  access_level: level,
  created_at: user.createdAt,
  expires_at: null,
});

export const userRoutes = [
  route('GET /user', 'flow', ({ gl, caller, user }) =>
    ownProfile(gl, (caller?.kind === 'flow' && gl.switches.flowUser === 'human' && caller.human) || user),
  ),
  route('GET /users', 'flow anon', (request) => {
    const { gl, params } = request;
    const named = (user: User) => !params.username || user.username.toLowerCase() === params.username.toLowerCase();
    const users = gl.users.filter((user) => named(user) && user.username.includes(params.search ?? ''));
    return paginate(request, users.toReversed(), (user) => basicUser(gl, user));
  }),
  route('GET /users/:user_id', 'flow', ({ gl, params }) =>
    userProfile(
      gl,
      found(
        gl.users.find((user) => String(user.id) === params.user_id),
        'User',
      ),
    ),
  ),
  ...['members/all', 'members'].flatMap((path) => [
    route(`GET /projects/:id/${path}`, '', (request) => {
      const { gl, project, params } = request;
      const ids = list(params.user_ids);
      const wanted = ([user]: [User, number]) =>
        user.username.includes(params.query ?? '') && (ids.length === 0 || ids.includes(String(user.id)));
      return paginate(request, [...project.members].filter(wanted), (entry) => member(gl, entry));
    }),
    route(`GET /projects/:id/${path}/:user_id`, '', ({ gl, project, params }) =>
      member(gl, found([...project.members].find(([user]) => String(user.id) === params.user_id))),
    ),
  ]),
  managing('POST /projects/:id/members', (request) => {
    const { gl, project, params, role } = request;
    required(request, 'access_level');
    const [user, level] = [
      found(
        gl.users.find(({ id }) => id === Number(params.user_id)),
        'User',
      ),
      Number(params.access_level),
    ];
    if (project.members.has(user)) throw new Refusal(409, 'Member already exists');
    if (level > role || (user.provisionedBy ?? project.id) !== project.id) throw forbidden();
    project.members.set(user, level);
    return member(gl, [user, level]);
  }),
  route('GET /personal_access_tokens/self', '', ({ caller, user }) => ({
    id: user.id,
    name: user.username,
    revoked: false,
    created_at: user.createdAt,
    scopes: caller?.kind === 'access' ? caller.scopes : [],
    user_id: user.id,
    active: true,
    expires_at: null,
  })),
  ...['version', 'metadata'].map((path) =>
    route(`GET /${path}`, 'flow', ({ gl }) => ({
      version: `${gl.switches.honoursFileType ? '19.4.0' : '19.3.0'}${gl.switches.enterprise ? '-ee' : ''}`,
      revision: '00000000000',
      kas: { enabled: false, externalUrl: null, version: null },
      enterprise: gl.switches.enterprise,
    })),
  ),
];
