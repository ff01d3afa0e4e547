import { hasCode, messageOf } from '../../../core/model/errors.ts';
import type { SetupFinding } from '../../../core/model/setup.ts';
import { listOf } from '../../../core/model/words.ts';
import { CONTROL_NAME, hasOwnExecutor, isSamePath, memberAt } from '../../../core/policy/group.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { fetchOwnPolicy, withMirror } from '../../../io/gather/project.ts';
import type { GitLab } from '../../../io/gitlab/client.ts';
import { type GroupProject, isActive, listGroupProjects } from '../../../io/gitlab/groups.ts';
import type { Member } from '../../../io/gitlab/settings.ts';
import { findAgents } from '../gather/agents.ts';
import { type PolicyFile, policyFileFrom, withAgents } from '../policy-file.ts';
import { startingGroupPolicy } from './starting-policy.ts';
import { whyAgentsDiffer, withAgentsOf } from './take-over.ts';

/** A project with an executor of its own. */
export interface Alone {
  info: GroupProject;
  own: Policy;
}

export interface Draft {
  file: PolicyFile;
  /** Those that the policy lists, and that can be taken over. */
  joining: Alone[];
  findings: SetupFinding[];
}

/** The group's policy as it should be. A first one lists every project but those that run alone: that step is for a person to take. */
export async function draftPolicy(gitlab: GitLab, group: string, saved: PolicyFile | undefined): Promise<Draft> {
  const all = (await listGroupProjects(gitlab, group)).filter(isActive);
  // A subgroup with a control project of its own keeps its projects.
  const ruled = all.flatMap(({ path_with_namespace: path }) =>
    path.endsWith(`/${CONTROL_NAME}`) && !isSamePath(path, `${group}/${CONTROL_NAME}`)
      ? path.slice(0, -CONTROL_NAME.length)
      : [],
  );
  const isCandidate = ({ path_with_namespace: path }: GroupProject): boolean =>
    saved
      ? memberAt(saved.policy, path) !== undefined
      : !path.endsWith(`/${CONTROL_NAME}`) && !ruled.some((prefix) => path.startsWith(prefix));

  const [findings, alone, paths] = [[] as SetupFinding[], [] as Alone[], [] as string[]];
  const [agents, bots] = [new Map<number, Member>(), new Map<number, boolean>()];
  for (const info of all.filter(isCandidate)) {
    const path = info.path_with_namespace;
    try {
      await withMirror(gitlab, info, async (project) => {
        const { own } = await fetchOwnPolicy(project);
        if (own && hasOwnExecutor(own.policy, saved && memberAt(saved.policy, path)))
          alone.push({ info, own: own.policy });
        else paths.push(path);
        for (const agent of saved ? [] : await findAgents(project, bots)) agents.set(agent.id, agent);
      });
    } catch (error) {
      if (hasCode(error, 'UNAUTHORIZED')) throw error;
      findings.push({ check: 'project', status: 'unknown', message: `${path} could not be read: ${messageOf(error)}` });
    }
  }

  // The names that a ledger knows come first.
  const named = alone.reduce(
    (grown, { own }) => withAgentsOf(grown, own),
    saved ?? policyFileFrom('.permit/policy.yml', startingGroupPolicy(paths)),
  );
  const file = withAgents(named, [...agents.values()]);
  if (!saved && alone.length > 0)
    findings.push({
      check: 'set_up_alone',
      status: 'warning',
      message: `left out, for having an executor of their own: ${listOf(
        alone.map(({ info }) => info.path_with_namespace),
        8,
      )}`,
      fix: `To take one over with its ledger, add it under group.projects and run \`permit init --group ${group}\` again.`,
    });
  const joining = alone.filter(({ info: { path_with_namespace: path }, own }) => {
    const why = saved && whyAgentsDiffer(file.policy, own);
    const fix = 'Give the agent the same name and accounts in both policies. Under a new name it starts a new record.';
    if (why)
      findings.push({ check: 'set_up_alone', status: 'problem', message: `${path} cannot join yet: ${why}`, fix });
    return saved && !why;
  });
  return { file, joining, findings };
}
