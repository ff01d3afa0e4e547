import * as z from 'zod';
import { Account } from '../../core/model/record-bodies.ts';
import { parsed } from './client.ts';
import type { ProjectRef } from './projects.ts';

const ServiceAccount = Account.extend({ name: z.string() });

/** A project's own service accounts exist since GitLab 18.11, on every tier. Gitbeaker has no method for them. */
export async function listServiceAccounts({ gitlab, id }: ProjectRef): Promise<z.infer<typeof ServiceAccount>[]> {
  const { body } = await gitlab.api.requester.get(`projects/${id}/service_accounts`, {
    searchParams: { perPage: 100 },
  });
  return parsed(z.array(ServiceAccount), body);
}

export async function createServiceAccount({ gitlab, id }: ProjectRef, name: string): Promise<Account> {
  const { body } = await gitlab.api.requester.post(`projects/${id}/service_accounts`, { body: { name } });
  return parsed(Account, body);
}

/** It lasts as long as the instance allows. */
export async function createApiToken({ gitlab, id }: ProjectRef, account: Account, name: string): Promise<string> {
  const path = `projects/${id}/service_accounts/${account.id}/personal_access_tokens`;
  const { body } = await gitlab.api.requester.post(path, { body: { name, scopes: ['api'] } });
  return (await parsed(z.object({ token: z.string() }), body)).token;
}
