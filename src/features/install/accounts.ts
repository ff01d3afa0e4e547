import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf, PermitError } from '../../core/model/errors.ts';
import type { Account } from '../../core/model/record-bodies.ts';
import { DEVELOPER, MAINTAINER, REBASE_VARIABLE, TOKEN_VARIABLE } from '../../core/model/setup.ts';
import { giveRole } from '../../io/gitlab/members.ts';
import { Refusal } from '../../io/gitlab/requester.ts';
import {
  type AccountOwner,
  createApiToken,
  createServiceAccount,
  listServiceAccounts,
} from '../../io/gitlab/service-accounts.ts';

export const ACCOUNTS = {
  executor: {
    name: 'Permit Gate executor',
    variable: TOKEN_VARIABLE,
    role: MAINTAINER,
    byHand: `Or make a token with the api scope for a bot that is a Maintainer, and run \`permit init\` with ${TOKEN_VARIABLE} set to it.`,
  },
  rebaser: {
    name: 'Permit Gate rebaser',
    variable: REBASE_VARIABLE,
    role: DEVELOPER,
    byHand: `Or make a token with the api scope for a bot that is a Developer, and store it as ${REBASE_VARIABLE} beside ${TOKEN_VARIABLE}. The executor runs without it, but rebases nothing.`,
  },
} as const;
export type AccountUse = keyof typeof ACCOUNTS;

/** The project or group that an account works in. */
export interface Workplace extends AccountOwner {
  path: string;
}

/** `group` is the one that should own the account. A run that was cut short leaves one, which is taken up. */
export async function createAccountToken(
  place: Workplace,
  group: string | undefined,
  use: AccountUse,
): Promise<string> {
  const { name, role, byHand } = ACCOUNTS[use];
  const make = async (owner: AccountOwner, called: string): Promise<[AccountOwner, Account]> => [
    owner,
    (await listServiceAccounts(owner)).find((one) => one.name === called) ??
      (await createServiceAccount(owner, called)),
  ];
  try {
    const [owner, account] = await (group === undefined
      ? make(place, name)
      : make({ gitlab: place.gitlab, kind: 'groups', id: group }, `${name} of ${place.path}`.slice(0, 127)).catch(
          (error: unknown) => {
            // A self-managed instance lets an Owner list a group's accounts, and by default not make one.
            if (place.kind === 'groups' || !(error instanceof Refusal && [400, 403].includes(error.status)))
              throw error;
            return make(place, name);
          },
        ));
    await giveRole(place, account, role);
    return await createApiToken(owner, account, name);
  } catch (cause) {
    if (hasCode(cause, 'NETWORK')) throw cause;
    throw new PermitError('GITLAB_FAILED', `${messageOf(cause)} ${byHand}`, { cause });
  }
}

const ACCESS_PAUSES_MS = [100, 400, 1000, 2000, 4000, 8000, 15_000, 30_000];

/** GitLab grants a new member's access in a background job, and until then answers as to a stranger. */
export async function awaitAccess(where: string, hasAccess: () => Promise<unknown>): Promise<void> {
  for (const pause of ACCESS_PAUSES_MS) {
    if (await hasAccess()) return;
    await sleep(pause);
  }
  if (!(await hasAccess()))
    throw new PermitError(
      'GITLAB_FAILED',
      `After a minute GitLab has not yet let the new member into ${where}. Run this again later.`,
    );
}
