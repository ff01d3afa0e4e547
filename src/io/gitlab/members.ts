import * as z from 'zod';
import type { Account } from '../../core/model/record-bodies.ts';
import { ifAllowed, parsed } from './client.ts';
import type { AccountOwner } from './service-accounts.ts';

/** Makes the account a member, or raises its role. GitLab grants the access a moment later. */
export async function giveRole({ gitlab, kind, id }: AccountOwner, account: Account, role: number): Promise<void> {
  const { requester } = gitlab.api;
  const members = `${kind}/${encodeURIComponent(id)}/members`;
  const direct = await ifAllowed(requester.get(`${members}/${account.id}`));
  const held = direct && (await parsed(z.object({ access_level: z.int() }), direct.body)).access_level;
  if (held === undefined) await requester.post(members, { body: { userId: account.id, accessLevel: role } });
  else if (held < role) await requester.put(`${members}/${account.id}`, { body: { accessLevel: role } });
}
