import { isPresent } from '../src/core/model/evidence.ts';
import { findHeadRun } from '../src/io/gather/head-pipeline.ts';
import { fetchPolicy } from '../src/io/gather/project.ts';
import { gatherVerdicts } from '../src/io/gather/verdicts.ts';
import { branchSpec, fetchedTip, fetchRefs } from '../src/io/git/remote.ts';
import { listNotes, showMergeRequest } from '../src/io/gitlab/merge-requests.ts';
import { ownNote, post } from './lib/notes.ts';
import { renderVerdictsNote } from './lib/render-notes.ts';
import type { FlowSession } from './lib/session.ts';

const NOTE = 'verdicts';

/** Keeps one note that holds the verdicts of the head's pipeline. */
export async function verdictsStep(session: FlowSession): Promise<'posted' | 'skip'> {
  const { iid } = session;
  if (iid === undefined) return 'skip';
  return session.withProject(async (project) => {
    const [request, { policy, tip }] = await Promise.all([showMergeRequest(project, iid), fetchPolicy(project)]);
    const { sha: head, target_branch: target } = request;
    if (target !== project.defaultBranch) await fetchRefs(project.repo, [branchSpec(target)]);
    const found = await findHeadRun(project, request, head, (await fetchedTip(project.repo, target)) ?? tip);
    const run = isPresent(found) && found.commit === head ? found.value : undefined;
    const verdicts = run ? await gatherVerdicts(project, run, head, policy) : {};

    const earlier = ownNote(session, NOTE, await listNotes(project, iid), policy);
    if (Object.keys(verdicts).length === 0 && !session.addressed && !earlier) return 'skip';
    const whyNone = run
      ? `no finished job named ${policy.jobs.verdicts.join(' or ')} in ${run.source.name} printed one`
      : isPresent(found)
        ? 'the newest pipeline is for an older commit'
        : found.detail;
    await post(project, session, NOTE, renderVerdictsNote(head, verdicts, whyNone), earlier);
    return 'posted';
  });
}
