import { randomBytes } from 'node:crypto';
import { found, Refusal } from '../errors.ts';
import { list, needRole, paginate, type Request, required, route } from '../server/route.ts';
import { addToken, addUser } from '../services/accounts.ts';
import type { User } from '../state.ts';

const accountEntity = ({ id, username, name, email }: User) => ({ id, username, public_email: null, name, email });

/** lib/api/project_service_accounts.rb and group_service_accounts.rb. A new account is a member of nothing. */
export const serviceAccountRoutes = (['project', 'group'] as const).flatMap((kind) => {
  const managing = (signature: string, handle: (request: Request, own: User[]) => unknown) =>
    route(signature.replace(' ', ` /${kind}s/:id/`), '', (request) => {
      needRole(request, kind === 'group' ? 'owner' : 'maintainer');
      return handle(
        request,
        request.gl.users.filter(({ provisionedBy }) => provisionedBy === request[kind].id),
      );
    });
  return [
    managing('GET service_accounts', (request, own) => paginate(request, own.toReversed(), accountEntity)),
    managing('POST service_accounts', (request) => {
      const { gl, params, [kind]: owner } = request;
      if (kind === 'group' && !gl.switches.ownersMakeServiceAccounts)
        throw new Refusal(
          400,
          '400 Bad request - User does not have permission to create a service account in this group.',
        );
      const {
        name = 'Service account user',
        username = `service_account_${kind}_${owner.id}_${randomBytes(16).toString('hex')}`,
      } = params;
      return accountEntity(addUser(gl, username, { name, bot: true, provisionedBy: owner.id }));
    }),
    managing('POST service_accounts/:user_id/personal_access_tokens', (request, own) => {
      const { gl, params } = request;
      required(request, 'name', 'scopes');
      const user = found(
        own.find(({ id }) => String(id) === params.user_id),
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
});
