import { isListed } from '../../../core/policy/fields.ts';
import { type InstallationFacts, problem, type SetupCheck, warning } from './diagnosis.ts';

const INSTALL = 'Run `permit catalog install`';

/** Whoever can act as a trusted flow account can forge an approval in anyone's name. */
export const gateFlow: SetupCheck<InstallationFacts> = {
  name: 'flow',
  *faults({ flows, policy }) {
    const { flowAccounts } = policy.trust;
    if (!flows) {
      if (flowAccounts.length > 0)
        yield {
          status: 'unknown',
          message: 'the policy trusts a flow, but the AI Catalog cannot be read',
          fix: 'Turn the Duo Agent Platform on, or empty `trust.flowAccounts`.',
        };
      return;
    }
    for (const { name, account, isGate, isPrivate, isCurrent } of flows) {
      if (!isListed(flowAccounts, account)) {
        if (isGate)
          yield warning(
            `the policy does not trust @${account.username}, so approvals at the gate are ignored`,
            `${INSTALL}, then commit and push the policy.`,
          );
      } else if (!isGate)
        yield problem(
          `the policy trusts the account of the flow ${name}, which could forge approvals`,
          `Take ${account.username} out of \`trust.flowAccounts\`.`,
        );
      else if (!isPrivate)
        yield problem(
          `the flow ${name} is not private, so any project that enables it can forge approvals`,
          `${INSTALL}.`,
        );
      else if (!isCurrent) yield warning(`the flow ${name} differs from this package's`, `${INSTALL}.`);
    }
    for (const trusted of flowAccounts.filter((ref) => !flows.some(({ account }) => isListed([ref], account))))
      yield warning(
        `the policy trusts ${trusted}, which runs no flow that this project manages`,
        'Whoever controls that account can forge approvals. Take it out of `trust.flowAccounts` unless you know who that is.',
      );
  },
  passed: ({ policy }) =>
    policy.trust.flowAccounts.length > 0
      ? "the flow is private and this package's, and the policy trusts its account"
      : undefined,
};
