import { describeNeed } from '../../../core/formats/ci-needs.ts';
import { DEVELOPER, MAINTAINER, REPORTER } from '../../../core/model/setup.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { ACCOUNTS } from '../accounts.ts';
import { type InstallationFacts, mendedByInit, problem, type SetupCheck, warning } from './diagnosis.ts';

const ROLES: Record<number, string> = { [REPORTER]: 'Reporter', [DEVELOPER]: 'Developer', [MAINTAINER]: 'Maintainer' };
/** GitLab's names for the accounts that can join nothing else. */
const BOUND = /^(service_account_project_|(project|group)_\d+_bot)/;

/** The pipeline after a merge runs as the account that merged, and the one after a rebase as the account that rebased. */
export const ciAccess: SetupCheck<InstallationFacts> = {
  name: 'ci_access',
  *faults(facts) {
    const { ciAccess: found, accountGroup, project } = facts;
    if (!found) return;
    for (const { account, need, role = MAINTAINER, mayGrant } of found.lacks) {
      const secret = account === 'executor' ? facts.token : facts.rebaser;
      const who = secret.state === 'valid' ? `@${secret.username}` : `the ${account}`;
      const [status, result] =
        account === 'executor' ? (['problem', 'merges'] as const) : (['warning', 'rebases'] as const);
      const message = `the pipeline of ${project.defaultBranch} needs ${who} to ${describeNeed(need)}, so it ${result} nothing`;
      const mayJoin =
        secret.state === 'valid'
          ? !BOUND.test(secret.username)
          : need.project.toLowerCase().startsWith(`${accountGroup?.toLowerCase()}/`);
      const grant = `Make ${who} a ${ROLES[role]} of ${need.project}`;
      const anew = secret.state === 'valid' ? `delete ${ACCOUNTS[account].variable} and ` : '';
      if (mayJoin && mayGrant) {
        const summary = `${grant}, because the pipeline after it ${result} runs as it`;
        yield mendedByInit(message, { type: 'grant_access', project: need.project, account, role, summary }, status);
      } else if (mayJoin) yield { status, message, fix: `${grant}, under Manage > Members.` };
      else
        yield {
          status,
          message,
          fix: `That takes a group's service account: have an Owner of the group ${anew}run \`permit init\`.`,
        };
    }
    if (found.fault && !found.lacks.some(({ account }) => account === 'executor'))
      yield problem(
        `${found.fault}, so the executor merges nothing`,
        'Make it a Reporter there, under Manage > Members, or correct the CI file.',
      );
    if (found.unread.length > 0)
      yield warning(
        `a variable names what ${listOf(found.unread)} triggers, so the executor's access there is not checked`,
        'Set that variable in the CI file, or check that the executor may run a pipeline on that branch.',
      );
  },
  passed: ({ ciAccess: found, token }) =>
    found && token.state === 'valid'
      ? found.reaches > 0
        ? `the executor's token reaches the ${count(found.reaches, 'other project')} that the pipeline needs`
        : 'the pipeline needs nothing of another project'
      : undefined,
};
