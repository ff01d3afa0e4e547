import { overruledNotice } from '../../../core/group/member-policy.ts';
import { describeProblems } from '../../../core/ledger/trust.ts';
import { MAINTAINER, type SetupFinding } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import {
  fetchOwnPolicy,
  fetchPolicy,
  type GroupPolicy,
  type Project,
  withProject,
} from '../../../io/gather/project.ts';
import { accessLevelOf, listVariables } from '../../../io/gitlab/settings.ts';
import { type ForEachMember, forEachMember, type GroupOptions, withGroup } from '../../../io/group/open.ts';
import { fetchGroup } from '../../../io/group/store.ts';
import { fetchRecords } from '../../../io/ledger/of-project.ts';
import { agentRoles } from '../checks/accounts.ts';
import { defaultBranch, inbox, ledgerBranch, pushRules } from '../checks/branches.ts';
import { diagnoseCheckout } from '../checks/checkout.ts';
import { ciAccess } from '../checks/ci-access.ts';
import {
  type Diagnosis,
  findingOf,
  type InstallationFacts,
  problem,
  runChecks,
  saidOfGroup,
  warning,
} from '../checks/diagnosis.ts';
import { jobTokenPushes } from '../checks/exposure.ts';
import { describeCheckout } from '../files.ts';
import { gatherCiAccess } from '../gather/ci-access.ts';
import { defaultBranchFiles } from '../gather/file-source.ts';
import { SECRETS } from '../gather/installation.ts';
import { gatherSite } from '../gather/site.ts';
import type { Survey } from '../survey.ts';
import { surveyControl } from './control.ts';

export interface GroupDoctorReport extends ForEachMember<{ findings: SetupFinding[] }> {
  schema: 'permit-group-doctor/1';
  /** Of the control project. */
  findings: SetupFinding[];
}

/** A project of a group need hold no file of ours. */
const OF_ITS_FILES = ['test_jobs', 'tested_code'];

export function doctorGroup(options: GroupOptions): Promise<GroupDoctorReport> {
  const { env = process.env } = options;
  return withGroup(options.group, env, async ({ path, control }) => {
    const { policy } = await fetchGroup(control);
    const surveyed = await surveyControl(control, path, policy);
    const each = await forEachMember(options, ({ url, inGroup }) =>
      withProject(url, env, async (project) => ({
        findings: (await examineMember(project, inGroup, surveyed)).map(saidOfGroup(path)).map(findingOf),
      })),
    );
    const message = 'the policy lists no agent, so nothing earns a level';
    const noAgents = { check: 'policy', ...warning(message, "Add each agent's account under `agents` in the policy.") };
    const findings = [...(Object.keys(policy.agents).length === 0 ? [noAgents] : []), ...surveyed.plan.findings];
    return { schema: 'permit-group-doctor/1', ...each, findings };
  });
}

async function examineMember(
  project: Project,
  inGroup: GroupPolicy,
  { installation, tokens }: Survey,
): Promise<SetupFinding[]> {
  const { policy, overruled, hasOwnExecutor } = await fetchPolicy(project, inGroup);
  const found = (check: string, diagnosis: Diagnosis): SetupFinding => ({ check, ...diagnosis });
  if (hasOwnExecutor)
    return [
      found(
        'set_up_alone',
        problem("it has an executor of its own, so the group's leaves it alone", 'Run `permit init`.'),
      ),
    ];

  const site = await gatherSite(project);
  const { tip, problems } = await fetchRecords(project, policy);
  const accounts = Object.values(policy.agents).flatMap((agent) => agent.accounts);
  const access = site.ciEnabled ? await gatherCiAccess(project, installation, tokens) : undefined;
  const facts: InstallationFacts = {
    ...installation,
    policy,
    now: Date.now(),
    project: site,
    ledger: site,
    // The control project's own faults are reported once.
    home: { ...installation.home, jobTokenPushes: false, pushRules: [] },
    members: await Promise.all(
      accounts.map(async (account) => ({ account, accessLevel: await accessLevelOf(project, account) })),
    ),
    ciAccess: access && { ...access, lacks: access.lacks.map((lack) => ({ ...lack, mayGrant: false })) },
  };
  // The executor protects the ledger's branch before it first writes there.
  const hasLedger = tip !== undefined && policy.ledger.project === undefined;
  const checks = [
    ...(hasLedger ? [ledgerBranch] : []),
    defaultBranch,
    inbox,
    pushRules,
    jobTokenPushes,
    agentRoles,
    ciAccess,
  ];
  const findings: SetupFinding[] = runChecks(checks, facts).map((each) =>
    each.changes ? { ...each, fix: `${each.changes[0]?.summary}.` } : each,
  );

  const { token } = installation;
  if (token.state === 'valid' && (await accessLevelOf(project, token.id)) < MAINTAINER)
    findings.push(
      found(
        'executor_token',
        problem(
          `the executor, @${token.username}, is no Maintainer here`,
          'Give it that role in the group, under Manage > Members.',
        ),
      ),
    );
  if (problems.length > 0) findings.push(found('ledger', { status: 'problem', message: describeProblems(problems) }));
  if (overruled.length > 0)
    findings.push(
      found(
        'policy',
        warning(
          overruledNotice(overruled),
          "Take that out of the project's policy, or name it under `group.mayLoosen` in the group's.",
        ),
      ),
    );
  const left = [
    ...(site.ciEnabled ? await listVariables(project) : [])
      .map(({ key }) => key)
      .filter((key) => SECRETS.includes(key)),
    ...((await fetchOwnPolicy(project)).own?.policy.trust.keys.length ? ['`trust` in its policy'] : []),
  ];
  if (left.length > 0)
    findings.push(
      found(
        'set_up_alone',
        warning(`it still has, from its time alone, ${listOf(left, 4)}`, 'Delete that, and revoke the tokens.'),
      ),
    );

  const files = await defaultBranchFiles(project);
  const ofFiles = files ? diagnoseCheckout(await describeCheckout(files, policy, site.ciPath)) : [];
  return [...findings, ...ofFiles.filter(({ check }) => OF_ITS_FILES.includes(check))];
}
