import { agentOfAccount } from '../../../core/decide/identity.ts';
import { KEY_VARIABLE, MAINTAINER, TOKEN_VARIABLE } from '../../../core/model/setup.ts';
import { count } from '../../../core/model/words.ts';
import type { ExecutorAccount } from '../installation.ts';
import {
  type Diagnosis,
  type InstallationFacts,
  mendedByInit,
  problem,
  type SetupCheck,
  warning,
} from './diagnosis.ts';

const DAY_MS = 86_400_000;
const WARN_DAYS = 30;
const GIVE_TOKEN = `run \`permit init\` with ${TOKEN_VARIABLE} set to it`;

/** How long a token has left, once that is short. */
export function expiryOf({ expiresAt }: ExecutorAccount, now: number): string | undefined {
  const days = Math.ceil((Date.parse(expiresAt ?? '') - now) / DAY_MS);
  return days <= WARN_DAYS ? count(days, 'day') : undefined;
}

export function hidden(variable: string): Diagnosis {
  return { status: 'unknown', message: `${variable} is hidden, so its value cannot be checked` };
}

export const signingKey: SetupCheck<InstallationFacts> = {
  name: 'signing_key',
  *faults({ key, home, policy }) {
    const replace = `Delete the variable, under Settings > CI/CD > Variables, and run \`permit init\` to make a new key.`;
    const summary = `Make a signing key and store it as ${KEY_VARIABLE}, for the executor's jobs only`;
    if (key.state === 'missing')
      yield mendedByInit(`there is no ${KEY_VARIABLE}`, { type: 'store_key', project: home.path, summary });
    if (key.state === 'hidden') yield hidden(KEY_VARIABLE);
    if (key.state === 'invalid') yield problem(`${KEY_VARIABLE} does not hold a signing key`, replace);
    if (key.state !== 'valid') return;
    const listed = policy.trust.keys.find(({ publicKey }) => publicKey === key.publicKey);
    if (!listed)
      yield problem(
        `the policy does not list the executor's key ${key.publicKey}`,
        'Run `permit init`, then commit and push the policy.',
      );
    else if (listed.lastSeq !== undefined) yield problem("the policy has retired the executor's key", replace);
  },
  passed: () => "the policy lists the executor's key",
};

export const executorToken: SetupCheck<InstallationFacts> = {
  name: 'executor_token',
  *faults(facts) {
    const { token, tokenIsNew, home, project, ledger } = facts;
    const which = tokenIsNew ? `the ${TOKEN_VARIABLE} that you set` : TOKEN_VARIABLE;
    const summary = `Make a service account that is a Maintainer of ${facts.group ?? project.path}, and store its token as ${TOKEN_VARIABLE}, for the executor's jobs only`;
    // A project's service account can join no other project.
    if (token.state === 'missing' && ledger.id !== project.id)
      yield problem(
        `there is no ${which}`,
        `Make a token with the api scope for a bot that is a Maintainer of ${project.path} and ${ledger.path}, and ${GIVE_TOKEN}.`,
      );
    else if (token.state === 'missing' && facts.group && !facts.accountGroup)
      yield problem(
        `there is no ${which}, and only an Owner of ${facts.group} can make its service account`,
        `Have an Owner run \`permit init\`. Or make a token with the api scope for a bot that is a Maintainer of the group, and ${GIVE_TOKEN}.`,
      );
    else if (token.state === 'missing')
      yield mendedByInit(`there is no ${which}`, { type: 'create_account', project: home.path, summary });
    if (token.state === 'hidden') yield hidden(which);
    if (token.state === 'invalid')
      yield problem(`GitLab refuses ${which}: it may have expired`, `Make a new token, and ${GIVE_TOKEN}.`);
    if (token.state !== 'valid') return;
    const faults = [...accountFaults(token, facts)];
    yield* faults;
    if (tokenIsNew && faults.every(({ status }) => status !== 'problem')) {
      const store = `Store the token that you set as ${TOKEN_VARIABLE}, for the executor's jobs only`;
      yield mendedByInit(`${which} is not stored`, { type: 'store_token', project: home.path, summary: store });
    }
  },
  passed: ({ token }) =>
    token.state === 'valid'
      ? `the executor is @${token.username}${token.expiresAt ? `, until ${token.expiresAt}` : ''}`
      : undefined,
};

function* accountFaults(
  account: ExecutorAccount,
  { project, ledger, policy, now }: InstallationFacts,
): Generator<Diagnosis> {
  const { username, scopes } = account;
  const ownAccount = `Make a token for an account that does nothing else, and ${GIVE_TOKEN}.`;
  const notMaintainerOf = account.accessLevel < MAINTAINER ? project : account.ledgerAccessLevel < MAINTAINER && ledger;
  if (notMaintainerOf)
    yield problem(
      `the executor, @${username}, is no Maintainer of ${notMaintainerOf.path}`,
      'Give it that role, under Manage > Members.',
    );
  if (scopes && !scopes.includes('api'))
    yield problem("the executor's token lacks the api scope", `Make one that has it, and ${GIVE_TOKEN}.`);
  if (agentOfAccount(policy, account)) yield problem(`@${username} is both the executor and an agent`, ownAccount);
  else if (!account.bot)
    yield warning(
      `the executor is a person, @${username}, whose own approvals and merges will not wake it`,
      ownAccount,
    );
  const expiry = expiryOf(account, now);
  if (expiry)
    yield warning(
      `the executor's token expires in ${expiry}`,
      `Rotate it in GitLab, copy the new one, and ${GIVE_TOKEN}.`,
    );
}

export const agentRoles: SetupCheck<InstallationFacts> = {
  name: 'agent_roles',
  *faults({ members, policy, project, group }) {
    const shared = Object.values(policy.agents).flatMap((agent) => (agent.shared ? agent.accounts : []));
    for (const { account, accessLevel } of members) {
      const name = typeof account === 'number' ? `user ${account}` : account;
      const power = `${name} is a Maintainer or Owner, so it can merge without the gate and read the executor's secrets`;
      // In a group an agent works in some projects only.
      if (accessLevel === 0 && !group)
        yield warning(`the policy lists ${name}, which is no member of ${project.path}`, 'Check its spelling.');
      else if (accessLevel < MAINTAINER) continue;
      else if (shared.includes(account))
        yield warning(power, "Give the coding agent a Developer's token in place of that person's.");
      else yield problem(power, 'Make it a Developer, under Manage > Members.');
    }
  },
  passed: ({ members }) => (members.length > 0 ? 'no agent or flow account is above Developer' : undefined),
};
