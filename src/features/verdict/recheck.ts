import { posix } from 'node:path';
import { loadPolicyAt } from '../../io/gather/policy.ts';
import { listFiles } from '../../io/git/objects.ts';
import type { RangeOptions } from '../../io/git/range.ts';
import { openRepository } from '../../io/git/repository.ts';
import { resolveCommit } from '../../io/git/revisions.ts';
import { remeasureQuarantined } from '../../verifiers/flaky/modes/quarantine.ts';
import { verdictUpgrade } from '../../verifiers/upgrade/run.ts';
import { inTurn, type PlannedRun } from '../../verifiers/verdict.ts';

/** What goes stale with no change to the code, at one commit of the default branch and by its policy. */
export async function planRecheck({
  repo = '.',
  head: revision = 'HEAD',
}: Omit<RangeOptions, 'base'>): Promise<PlannedRun[]> {
  const repository = await openRepository(repo);
  const head = await resolveCommit(repository, revision);
  const [policy, files] = await Promise.all([loadPolicyAt(repository, head), listFiles(repository, head)]);
  const plan: PlannedRun[] = [];
  if (files.some(({ path }) => posix.basename(path) === 'package.json')) {
    plan.push({
      name: 'upgrade',
      reason: 'each outdated dependency, against its latest version',
      run: (context) =>
        inTurn('upgrade', () => verdictUpgrade({ repo, head, outdated: true, ...policy.verifiers.upgrade }, context)),
    });
  }
  if (policy.verifiers.flaky.quarantined.length > 0) {
    plan.push({
      name: 'quarantine',
      reason: "the policy's quarantined tests",
      run: (context) => inTurn('flaky', () => remeasureQuarantined({ repo, head, policy }, context)),
    });
  }
  return plan;
}
