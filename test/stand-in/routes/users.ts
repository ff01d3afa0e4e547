import { basicUser, ownProfile, userProfile } from '../entities/users.ts';
import { found } from '../errors.ts';
import { paginate, route } from '../server/route.ts';
import type { User } from '../state.ts';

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
