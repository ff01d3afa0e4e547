import type { SettingChange, SetupFinding } from '../../../core/model/setup.ts';
import { agentRoles, executorToken, signingKey } from './accounts.ts';
import { controlBranches, defaultBranch, executorBranch, inbox, ledgerBranch, pushRules } from './branches.ts';
import { ciAccess } from './ci-access.ts';
import { findingOf, type InstallationFacts, runChecks, saidOfGroup } from './diagnosis.ts';
import { controlMembers, jobTokenPushes, pipelineVariables, protectedRefs, variableScopes } from './exposure.ts';
import { gateFlow } from './flow.ts';
import { rebaseAccount } from './rebaser.ts';
import { pages, pipelines, schedule, webhook } from './running.ts';

/** Changes are made in this order: what keeps the secrets safe, then the secrets, then what starts the executor. */
const CHECKS = [
  ledgerBranch,
  executorBranch,
  defaultBranch,
  inbox,
  pushRules,
  protectedRefs,
  jobTokenPushes,
  pipelineVariables,
  signingKey,
  executorToken,
  variableScopes,
  agentRoles,
  gateFlow,
  schedule,
  webhook,
  pipelines,
  pages,
  // Last, because the executor observes without these.
  rebaseAccount,
  ciAccess,
];

/** A control project gates nothing itself, and no webhook wakes it. */
const CONTROL_CHECKS = [
  controlBranches,
  controlMembers,
  ...CHECKS.filter((check) => ![ledgerBranch, defaultBranch, inbox, gateFlow, webhook].includes(check)),
];

/** The verifier job and the flows need these even where the executor cannot run. */
const HARMLESS: readonly SettingChange['type'][] = ['protect_branch', 'push_executor'];
const STARTS_EXECUTOR: readonly SettingChange['type'][] = ['create_schedule', 'create_webhook'];

export interface SetupPlan {
  findings: SetupFinding[];
  changes: SettingChange[];
  /** The findings that those changes do not mend. */
  left: SetupFinding[];
  /** Secrets would not be safe, so the executor is not set up. */
  withheld: boolean;
}

export function planSetup(facts: InstallationFacts): SetupPlan {
  const diagnoses = facts.group
    ? runChecks(CONTROL_CHECKS, facts).map(saidOfGroup(facts.group))
    : runChecks(CHECKS, facts);
  const withheld = diagnoses.some(({ exposesSecrets }) => exposesSecrets);
  const lacksToken = diagnoses.some(
    ({ check, status, changes }) => check === executorToken.name && status === 'problem' && !changes,
  );
  const isAllowed = ({ type }: SettingChange): boolean =>
    withheld ? HARMLESS.includes(type) : !(lacksToken && STARTS_EXECUTOR.includes(type));
  return {
    findings: diagnoses.map(findingOf),
    changes: diagnoses.flatMap(({ changes = [] }) => changes).filter(isAllowed),
    left: diagnoses.filter(({ status, changes }) => status !== 'ok' && !changes).map(findingOf),
    withheld,
  };
}
