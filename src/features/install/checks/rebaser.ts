import { agentOfAccount } from '../../../core/decide/identity.ts';
import { DEVELOPER, EXECUTOR_ENVIRONMENT, REBASE_VARIABLE } from '../../../core/model/setup.ts';
import { expiryOf, hidden } from './accounts.ts';
import { type InstallationFacts, mendedByInit, problem, type SetupCheck, warning } from './diagnosis.ts';

const REPLACE = `Delete ${REBASE_VARIABLE}, under Settings > CI/CD > Variables, and run \`permit init\`.`;

/** The pipeline after a rebase runs a merge request's code as this account, so it must be worth no more than an agent. */
export const rebaseAccount: SetupCheck<InstallationFacts> = {
  name: 'rebase_account',
  *faults({ rebaser, canMakeRebaser, home, project, group, policy, now }) {
    const lack = `there is no ${REBASE_VARIABLE}, so the executor cannot rebase a request that is behind its target`;
    const summary = `Make a service account that is a Developer of ${group ?? project.path} and only rebases, and store its token as ${REBASE_VARIABLE}, for the executor's jobs only`;
    const byHand = `Make a token with the api scope for a bot that is a Developer, and store it as that variable: protected, masked and scoped to ${EXECUTOR_ENVIRONMENT}.`;
    if (rebaser.state === 'missing')
      yield canMakeRebaser
        ? mendedByInit(lack, { type: 'create_rebaser', project: home.path, summary }, 'warning')
        : warning(lack, byHand);
    if (rebaser.state === 'hidden') yield hidden(REBASE_VARIABLE);
    if (rebaser.state === 'invalid') yield problem(`GitLab refuses ${REBASE_VARIABLE}: it may have expired`, REPLACE);
    if (rebaser.state !== 'valid') return;

    const { username, accessLevel, scopes } = rebaser;
    if (accessLevel !== DEVELOPER)
      yield problem(
        `the account that rebases, @${username}, is ${accessLevel > DEVELOPER ? 'above Developer in' : 'no Developer of'} ${project.path}, so the executor will not use it`,
        `Make it a Developer, under Manage > Members, or use another account. ${REPLACE}`,
      );
    if (scopes && !scopes.includes('api')) yield problem(`${REBASE_VARIABLE} lacks the api scope`, REPLACE);
    if (agentOfAccount(policy, rebaser))
      yield problem(`@${username} both rebases and is an agent`, 'Take it out of `agents` in the policy.');
    const expiry = expiryOf(rebaser, now);
    if (expiry) yield warning(`${REBASE_VARIABLE} expires in ${expiry}`, REPLACE);
  },
  passed: ({ rebaser }) => (rebaser.state === 'valid' ? `@${rebaser.username} rebases, as a Developer` : undefined),
};
