import { isPresent } from '../../../src/core/model/evidence.ts';
import type { Verdict } from '../../../src/core/model/verdict.ts';
import { findHeadRun } from '../../../src/io/gather/head-pipeline.ts';
import type { Project } from '../../../src/io/gather/project.ts';
import { gatherVerdicts } from '../../../src/io/gather/verdicts.ts';
import { mergeBase } from '../../../src/io/git/revisions.ts';
import type { RepairBranch } from './branch.ts';
import type { Repairable } from './task.ts';

/** The head's verdicts, taken as the executor takes them: `i18n` is worked out here, and the others come from the job. */
export async function repairableVerdicts(
  project: Project,
  { request, policy, head, targetTip }: RepairBranch,
): Promise<Record<Repairable, Verdict | undefined>> {
  const { repo } = project;
  const run = await findHeadRun(project, request, head, targetTip);
  const { upgrade, proof } =
    isPresent(run) && run.commit === head ? await gatherVerdicts(project, run.value, head, policy) : {};

  // Imported here so that no other step starts its parsers.
  const { judgeI18nRange } = await import('../../../src/verifiers/i18n/index.ts');
  const range = { repo, base: await mergeBase(repo, targetTip, head), head, tree: head, dirty: false };
  return {
    upgrade: upgrade && isPresent(upgrade) ? upgrade.value : undefined,
    i18n: (await judgeI18nRange(range, policy.verifiers.i18n))?.verdict,
    proof: proof && isPresent(proof) ? proof.value : undefined,
  };
}
