import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import { type GitLab, parsed } from './client.ts';

/** A project's service account can join no other project. A group's can join all that lie below it. */
export interface AccountOwner {
  gitlab: GitLab;
  kind: 'projects' | 'groups';
  /** An id or a path. */
  id: number | string;
}

const ServiceAccount = Account.extend({ name: z.string() });

function pathOf({ kind, id }: AccountOwner): string {
  return `${kind}/${encodeURIComponent(id)}/service_accounts`;
}

/** They exist on every tier since GitLab 18.11. A project's take a Maintainer, a group's an Owner. */
export async function listServiceAccounts(owner: AccountOwner): Promise<z.infer<typeof ServiceAccount>[]> {
  const { body } = await owner.gitlab.api.requester.get(pathOf(owner), { searchParams: { perPage: 100 } });
  return parsed(z.array(ServiceAccount), body);
}

export async function createServiceAccount(owner: AccountOwner, name: string): Promise<Account> {
  const { body } = await owner.gitlab.api.requester.post(pathOf(owner), { body: { name } });
  return parsed(Account, body);
}

/** It lasts as long as the instance allows. */
export async function createApiToken(owner: AccountOwner, account: Account, name: string): Promise<string> {
  const path = `${pathOf(owner)}/${account.id}/personal_access_tokens`;
  const { body } = await owner.gitlab.api.requester.post(path, { body: { name, scopes: ['api'] } });
  return (await parsed(z.object({ token: z.string() }), body)).token;
}
