import { absent, type Evidence, present } from '../../core/model/evidence.ts';
import { isAncestor } from '../git/revisions.ts';
import { ifAllowed } from '../gitlab/client.ts';
import type { MergeRequest } from '../gitlab/merge-requests.ts';
import { commitParents, listRequestPipelines, type PipelineItem } from '../gitlab/pipelines.ts';
import { type CiRun, readRun, withTwin } from './pipeline-jobs.ts';
import type { Project } from './project.ts';

export interface HeadRun extends CiRun {
  /** The commit that the jobs ran on: the head, or for merged results a temporary merge. */
  ranOn: string;
  /** Set when a merge request pipeline is among them. */
  requestPipelineId?: number;
}

const MAX_MERGED_RESULTS = 5;

/** The pipeline that ran this head. `head_pipeline` is no guide: after a push it is still the previous commit's. */
export async function findHeadRun(
  project: Project,
  request: MergeRequest,
  head: string,
  targetTip: string,
): Promise<Evidence<HeadRun>> {
  const listed = await ifAllowed(listRequestPipelines(project, request.iid));
  if (!listed) return absent('forbidden', 'the pipelines cannot be read with this token');
  // A fork's pipeline runs on the fork's runners; one started by hand, API or trigger can carry other variables.
  const own = listed.filter((pipeline) => (pipeline.project_id ?? project.id) === project.id);
  const ofBranch = own.filter(({ source, ref }) => source === 'push' && ref === request.source_branch);
  const ofRequest = own.filter(({ source, ref }) => source === 'merge_request_event' && !ref.endsWith('/train'));

  const [branch, ...earlierOfBranch] = ofBranch.filter(({ sha }) => sha === head);
  const found = await newestForHead(project, ofRequest, head, targetTip);
  const chosen = found?.pipeline ?? branch;
  if (!chosen)
    return withoutRun(
      [...ofRequest, ...ofBranch],
      listed.some(({ sha }) => sha === head),
    );

  const main = await readRun(project, chosen);
  const run = found && branch ? withTwin(main, await readRun(project, branch)) : main;
  const earlier = found ? ofRequest.filter(({ sha, id }) => sha === chosen.sha && id < chosen.id) : earlierOfBranch;
  const rerun = earlier.some(({ status }) => status === 'failed');
  return present(
    { ...run, rerun, ranOn: chosen.sha, mergedWith: found?.mergedWith, requestPipelineId: found?.pipeline.id },
    head,
    run.source,
  );
}

async function newestForHead(
  project: Project,
  pipelines: readonly PipelineItem[],
  head: string,
  targetTip: string,
): Promise<{ pipeline: PipelineItem; mergedWith?: string } | undefined> {
  let lookups = 0;
  for (const pipeline of pipelines) {
    if (pipeline.sha === head) return { pipeline };
    if (!pipeline.ref.endsWith('/merge') || lookups++ >= MAX_MERGED_RESULTS) continue;
    const [mergedWith, source] = (await ifAllowed(commitParents(project, pipeline.sha))) ?? [];
    // After a retarget, an earlier merge was made with another branch.
    if (source === head && mergedWith && (await isAncestor(project.repo, mergedWith, targetTip)))
      return { pipeline, mergedWith };
  }
  return undefined;
}

function withoutRun([older]: readonly PipelineItem[], hasOtherKind: boolean): Evidence<HeadRun> {
  if (older) {
    const source = { name: `pipeline #${older.id}`, url: older.web_url };
    return present(
      { id: older.id, source, status: 'stopped', jobs: [], rerun: false, ranOn: older.sha },
      older.sha,
      source,
    );
  }
  const others = hasOtherKind ? '; one started by hand, by the API or in a fork does not count' : '';
  return absent('missing', `no pipeline has run for this commit${others}`);
}
