import { listOf } from '../src/core/model/words.ts';
import { categorizer } from '../src/core/policy/categories.ts';
import { isListed } from '../src/core/policy/fields.ts';
import { isRepairAccount } from '../src/core/policy/repair-account.ts';
import type { Policy } from '../src/core/policy/schema.ts';
import type { Project } from '../src/io/gather/project.ts';
import { listNotes } from '../src/io/gitlab/merge-requests.ts';
import { findUser } from '../src/io/gitlab/projects.ts';
import { openBranch } from './lib/repair/branch.ts';
import { RepairRefused } from './lib/repair/edits.ts';
import { repairableVerdicts } from './lib/repair/findings.ts';
import { renderBrief, repairStamp } from './lib/repair/render.ts';
import { repairTasks } from './lib/repair/task.ts';
import { tellingRefusal } from './lib/repair/telling.ts';
import { leave } from './lib/scratch.ts';
import type { FlowSession } from './lib/session.ts';

/** Picks the verdict to repair. No model runs unless this finds one. */
export async function diagnoseStep(session: FlowSession): Promise<'repairable' | 'refused' | 'skip'> {
  const { iid } = session;
  if (iid === undefined || !session.addressed) return 'skip';
  return tellingRefusal(session, async (project) => {
    const branch = await openBranch(project, iid);
    const account = await ownAccount(project, session, branch.policy);
    const [verdicts, notes] = await Promise.all([repairableVerdicts(project, branch), listNotes(project, iid)]);

    const tasks = repairTasks(verdicts, branch.head, categorizer(branch.policy));
    const task = tasks.find(({ findings }) => findings.length > 0);
    if (!task)
      throw new RepairRefused(
        tasks.length > 0
          ? `the verdict names only ${listOf(tasks.flatMap(({ leftOut }) => leftOut))}, and a repair changes no test, manifest, CI file or policy`
          : 'the head has no FAIL from upgrade or i18n, and no survivor from proof. If its pipeline is still running, ask again when it has ended',
      );
    if (notes.some(({ author, body }) => author.id === account && body.trimEnd().endsWith(repairStamp(task))))
      throw new RepairRefused(`this ${task.verifier} verdict has had its one repair`);
    leave(session, { repair: { task, brief: renderBrief(task, project.id) } });
    return 'repairable' as const;
  });
}

/** The id of the session's account, if a model's edits may be pushed with it. */
async function ownAccount({ gitlab }: Project, session: FlowSession, { trust }: Policy): Promise<number> {
  const account = session.account === undefined ? undefined : await findUser(gitlab, session.account);
  // The executor knows a repair by this name, and then asks a person.
  if (!account || !isRepairAccount(account.username))
    throw new RepairRefused(
      "the flow's account is not named ai-gate-repair-GROUP. Install it under the name Gate Repair, as permit catalog install does",
    );
  if (isListed(trust.flowAccounts, account))
    throw new RepairRefused(
      `the policy trusts ${account.username} to record approvals, so no model may write with it. Take it out of trust.flowAccounts`,
    );
  return account.id;
}
