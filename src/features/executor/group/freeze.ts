import { FREEZE_FILE } from '../../../core/group/state.ts';
import { hasCode, messageOf, PermitError } from '../../../core/model/errors.ts';
import { defaultPolicy } from '../../../core/policy/default.ts';
import { fetchPolicy, withProject } from '../../../io/gather/project.ts';
import { hasMergeTrains } from '../../../io/gitlab/merging.ts';
import { currentUser, lookUpMember } from '../../../io/gitlab/projects.ts';
import { forEachMember, withGroup } from '../../../io/group/open.ts';
import { fetchGroup, saveGroupFiles } from '../../../io/group/store.ts';
import { fetchRecords } from '../../../io/ledger/of-project.ts';
import { clearTrains } from '../apply/train.ts';
import { requireToken } from '../open.ts';
import { type OrderOptions, requireEntitled, requireReason } from '../orders.ts';

export interface GroupFreezeReport {
  schema: 'permit-group-freeze/1';
  group: string;
  lifted: boolean;
  dryRun: boolean;
  /** The merge requests that it took off a merge train, as `acme/shop!7`. */
  leftTrain: string[];
  /** The projects whose trains could not be cleared. The freeze holds there too. */
  failures: { project: string; message: string }[];
}

/** One push to a branch that only Maintainers write, and that the executor reads before each merge. */
export async function freezeGroup(
  options: OrderOptions & { group: string; lift?: boolean },
): Promise<GroupFreezeReport> {
  const { reason, lift: lifted = false, dryRun = false, env = process.env } = options;
  if (options.project !== undefined)
    throw new PermitError('USAGE', 'Both --group and --project are given. Pass one of them.');
  requireReason(reason);
  requireToken(env);
  const group = await withGroup(options.group, env, async ({ path, control }) => {
    // A policy that does not parse stops all merging, but may be mended at any moment, so the order still has to go in.
    const now = await fetchGroup(control).catch((error: unknown) => {
      if (!hasCode(error, 'POLICY_INVALID')) throw error;
    });
    const by = await currentUser(control.gitlab);
    requireEntitled(await lookUpMember(control, by), 'freeze', now?.policy ?? defaultPolicy());
    if (!dryRun)
      await saveGroupFiles(
        control,
        { [FREEZE_FILE]: { lifted, reason, by } },
        lifted ? 'Lift the freeze' : 'Freeze the group',
      );
    return path;
  });
  const report = { schema: 'permit-group-freeze/1', group, lifted, dryRun } as const;
  if (lifted || dryRun) return { ...report, leftTrain: [], failures: [] };

  // A train would merge before the executor's next run.
  const { projects, failures } = await forEachMember({ group: options.group, env }, ({ url, inGroup }) =>
    withProject(url, env, async (project) => {
      if (!(await hasMergeTrains(project))) return { left: [] };
      const { records } = await fetchRecords(project, (await fetchPolicy(project, inGroup)).policy);
      return { left: await clearTrains(project, records) };
    }),
  ).catch((error: unknown) => ({ projects: [], failures: [{ project: group, message: messageOf(error) }] }));
  return {
    ...report,
    leftTrain: projects.flatMap(({ project, left }) => left.map((iid) => `${project}!${iid}`)),
    failures,
  };
}
