import { openIncidents } from '../../../core/ledger/levels.ts';
import { describeProblems } from '../../../core/ledger/trust.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { EXECUTOR_BRANCH, EXECUTOR_ENVIRONMENT, KEY_VARIABLE } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import { accountKey } from '../../../core/policy/fields.ts';
import type { GroupMember } from '../../../core/policy/group.ts';
import type { AgentPolicy, Policy } from '../../../core/policy/schema.ts';
import { ledgerRemote, type Project } from '../../../io/gather/project.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { listPipelines } from '../../../io/gitlab/pipelines.ts';
import { showProject } from '../../../io/gitlab/projects.ts';
import { listHooks, listSchedules } from '../../../io/gitlab/settings.ts';
import { fetchLedger, inspectLedger, trustOf } from '../../../io/ledger/store.ts';
import { runsExecutor, startsExecutorOf } from '../gather/installation.ts';
import { type PolicyFile, withValue } from '../policy-file.ts';

const UNDER_WAY = ['created', 'waiting_for_resource', 'preparing', 'pending', 'running'];

function identitiesOf({ accounts, duoFlows }: AgentPolicy): string[] {
  return [...accounts.map(accountKey), ...duoFlows];
}

/** Adds the agents of a project's own policy that are new to the group in both name and accounts. */
export function withAgentsOf(file: PolicyFile, own: Policy): PolicyFile {
  return Object.entries(own.agents).reduce((grown, [name, agent]) => {
    const { agents } = grown.policy;
    const known = Object.values(agents).flatMap(identitiesOf);
    if (Object.hasOwn(agents, name) || identitiesOf(agent).some((identity) => known.includes(identity))) return grown;
    // Its ceiling stays in the project's own policy, where it goes on to hold.
    const { ceiling: _, ...kept } = agent;
    return withValue(
      grown,
      ['agents', name],
      Object.fromEntries(Object.entries(kept).filter(([, value]) => value === true || (value && value.length > 0))),
    );
  }, file);
}

/** A ledger knows an agent by its name, so under another the agent would lose what it has earned. */
export function whyAgentsDiffer(group: Policy, own: Policy): string | undefined {
  for (const [name, agent] of Object.entries(own.agents)) {
    const listed = Object.hasOwn(group.agents, name) ? group.agents[name] : undefined;
    const missing = identitiesOf(agent).filter((identity) => !(listed && identitiesOf(listed).includes(identity)));
    if (missing.length > 0)
      return `its ledger knows ${listOf(missing)} as the agent ${name}, and the group's policy does not`;
  }
  return undefined;
}

/** What its own executor does that the group's will not. */
export function lostByJoining(group: Policy, own: Policy): string[] {
  const parts = {
    'merging, while the group only observes': own.mode === 'enforce' && group.mode === 'observe',
    'watching production': own.production !== undefined,
    'release notes': own.releaseNotes.publish,
    'its own dashboard': own.dashboard.publish !== undefined,
    "the flow's gate": own.trust.flowAccounts.length > 0,
  };
  return Object.entries(parts).flatMap(([part, isLost]) => (isLost ? part : []));
}

/** Stops a project's own executor, and gives the line that keeps its records valid and lets its keys sign no more. */
export async function takeOver(project: Project, own: Policy, path: string): Promise<GroupMember> {
  const { gitlab, repo, id } = project;
  const { keys } = own.trust;
  async function readLastSeq(): Promise<number> {
    const tip = await fetchLedger({ repo, remote: ledgerRemote(project, own) });
    const { problems, records, sound } = await inspectLedger(repo, tip, trustOf({ keys, project: id }));
    if (problems.length > 0) throw new PermitError('LEDGER_BROKEN', describeProblems(problems));
    if (openIncidents(records).length > 0)
      throw new PermitError(
        'USAGE',
        'It has an open incident, which only its own executor can close. Run this again after the recovery.',
      );
    return sound?.chain.records.at(-1)?.seq ?? -1;
  }
  // Read first too, so that a project that cannot join keeps its executor.
  await readLastSeq();

  const home = own.executor.project ? { gitlab, id: (await showProject(gitlab, own.executor.project)).id } : project;
  for (const hook of (await listHooks(project)).filter((each) => startsExecutorOf(home, each)))
    await gitlab.api.ProjectHooks.remove(id, hook.id);
  for (const schedule of (await listSchedules(home)).filter(runsExecutor))
    await gitlab.api.PipelineSchedules.remove(home.id, schedule.id);
  const running = (await listPipelines(home, { ref: EXECUTOR_BRANCH, maxPages: 1 })).find(({ status }) =>
    UNDER_WAY.includes(status),
  );
  if (running)
    throw new PermitError(
      'GITLAB_FAILED',
      `Its executor will not start again, but is still running: ${running.web_url}. Run this again when that has ended.`,
    );

  const last = await readLastSeq();
  // To that key the group's records look like damage, and a repair with it would set them aside.
  const filter = { environment_scope: EXECUTOR_ENVIRONMENT };
  await ifAllowed(gitlab.api.ProjectVariables.remove(home.id, KEY_VARIABLE, { filter }));
  return {
    path,
    keys: keys.map(({ publicKey, lastSeq = last }) => ({ publicKey, lastSeq })),
    ledger: own.ledger.project,
  };
}
