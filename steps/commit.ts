import { categorizer } from '../src/core/policy/categories.ts';
import { gatherDiff } from '../src/io/gather/diff.ts';
import { commitFiles, pushRef } from '../src/io/git/commit-files.ts';
import { readHandover, whyNoHandover } from './lib/handover.ts';
import { post } from './lib/notes.ts';
import { headMoved, openBranch } from './lib/repair/branch.ts';
import { applyEdits, RepairRefused, readAnswer } from './lib/repair/edits.ts';
import { readEditable } from './lib/repair/files.ts';
import { whyNotRepair, whyOffLimits } from './lib/repair/limits.ts';
import { renderRepaired, repairMessage } from './lib/repair/render.ts';
import { REPAIR_NOTE, tellingRefusal } from './lib/repair/telling.ts';
import { repairOf } from './lib/scratch.ts';
import { type FlowSession, iidOf } from './lib/session.ts';

/** Pushes all of the model's edits as one commit, or none of them. `file` holds its answer. */
export function commitStep(session: FlowSession, file = ''): Promise<'committed' | 'refused'> {
  const { task } = repairOf(session);
  return tellingRefusal(session, async (project) => {
    const { repo, ciPath } = project;
    const answer = await readHandover(file);
    if (answer === undefined) throw new RepairRefused(whyNoHandover(file));
    const { summary, edits } = readAnswer(answer);
    if (edits.length === 0) throw new RepairRefused(`the model proposed no edit. It says: ${summary || 'nothing'}`);

    const { request, policy, head, targetTip } = await openBranch(project, iidOf(session));
    if (head !== task.head) throw headMoved(task.head);
    const paths = [...new Set(edits.map(({ path }) => path))];
    refuseFor(paths.map((path) => whyOffLimits(task, path, categorizer(policy))).find(Boolean));

    const { texts, executable } = await readEditable(repo, head, paths);
    const commit = await commitFiles(repo, {
      parent: head,
      files: Object.fromEntries(applyEdits(edits, texts)),
      executable,
      author: session.author,
      message: repairMessage(task, session.sessionUrl),
    });
    const diff = await gatherDiff({ repo, base: head, tree: commit, target: targetTip, ciPath });
    refuseFor(whyNotRepair(task, { ...diff, categoryOf: categorizer(policy, diff.pipelineFiles) }));

    // With the lease, a push since the fetch wins, as does another session's repair.
    const ref = `refs/heads/${request.source_branch}`;
    if ((await pushRef(repo, { remote: 'origin', commit, ref, lease: head })) === 'rejected') throw headMoved(head);
    await post(project, session, REPAIR_NOTE, renderRepaired(task, commit, diff.changes, summary));
    return 'committed' as const;
  });
}

function refuseFor(why: string | undefined): void {
  if (why) throw new RepairRefused(why);
}
