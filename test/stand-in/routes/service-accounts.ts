import { randomBytes } from 'node:crypto';
import { found } from '../errors.ts';
import { list, managing, paginate, required } from '../server/route.ts';
import { addToken, addUser } from '../services/accounts.ts';
import type { User } from '../state.ts';

const ACCOUNTS = '/projects/:id/service_accounts';

const accountEntity = ({ id, username, name, email }: User) => ({ id, username, public_email: null, name, email });

/** lib/api/project_service_accounts.rb. A new account is no member of its project. */
export const serviceAccountRoutes = [
  managing(`GET ${ACCOUNTS}`, (request) => {
    const own = request.gl.users.filter(({ provisionedBy }) => provisionedBy === request.project.id);
    return paginate(request, own.toReversed(), accountEntity);
  }),
  managing(`POST ${ACCOUNTS}`, ({ gl, project, params }) => {
    const {
      name = 'Service account user',
      username = `service_account_project_${project.id}_${randomBytes(16).toString('hex')}`,
    } = params;
    return accountEntity(addUser(gl, username, { name, bot: true, provisionedBy: project.id }));
  }),
  managing(`POST ${ACCOUNTS}/:user_id/personal_access_tokens`, (request) => {
    const { gl, project, params } = request;
    required(request, 'name', 'scopes');
    const user = found(
      gl.users.find(({ id, provisionedBy }) => String(id) === params.user_id && provisionedBy === project.id),
      'User',
    );
    const scopes = list(params.scopes);
    const token = addToken(gl, { kind: 'access', user, scopes });
    return {
      id: gl.nextId(),
      name: params.name,
      revoked: false,
      created_at: gl.clock.now(),
      scopes,
      user_id: user.id,
      active: true,
      expires_at: null,
      token,
    };
  }),
];
