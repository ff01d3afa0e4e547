import { Refusal, unauthorized } from '../errors.ts';
import { branchTip, writeRef } from '../git.ts';
import {
  type Car,
  headOf,
  type Instance,
  isDraft,
  type MergeOptions,
  type MergeRequest,
  type Project,
  type User,
} from '../state.ts';
import { canMerge } from './access.ts';
import { hasTrains, isActive, removeCar, trainOf } from './cars.ts';
import { checkSha } from './merge-requests.ts';
import {
  buildResult,
  checkMergeability,
  ciStatus,
  detailedMergeStatus,
  FINISHED,
  land,
  removeSourceBranch,
} from './merging.ts';
import { addSystemNote } from './notes.ts';
import { createPipeline, settle } from './pipelines.ts';
import { withRefLock } from './pushes.ts';

const badRequest = (reason: string) => new Refusal(400, `400 Bad request - ${reason}`);

/** ee/app/services/merge_trains/add_merge_request_service.rb, without waiting for checks to pass. */
export async function joinTrain(gl: Instance, mr: MergeRequest, user: User, options: MergeOptions = {}) {
  const { project, targetBranch } = mr;
  checkSha(mr, options.sha);
  if (!canMerge(project, user, targetBranch)) throw unauthorized();
  if (mr.autoMerge) throw new Refusal(409, 'Merge request is already set to Auto-Merge');
  if (!hasTrains(project)) throw badRequest('Merge trains are not enabled for this project');
  mr.squash ||= options.squash ?? false;
  await checkMergeability(mr);
  const isAvailable = detailedMergeStatus(mr, { skipRebase: true }) === 'mergeable';
  if (!isAvailable || ['none', 'running'].includes(ciStatus(mr))) throw badRequest('Failed to merge');

  const ahead = trainOf(project, targetBranch).length;
  const now = gl.clock.now();
  project.cars.push({ id: gl.nextId(), mr, user, targetBranch, status: 'idle', createdAt: now, updatedAt: now });
  mr.autoMerge = { sha: headOf(mr), user };
  const note = ahead ? `added this merge request to the merge train at position ${ahead + 1}` : 'started a merge train';
  addSystemNote(gl, mr, user, note);
  await rebuildTrains(gl, project);
}

function whyInvalid({ mr, pipeline }: Car) {
  if (!hasTrains(mr.project)) return 'merge trains are disabled for this project.';
  if (mr.state !== 'opened') return 'the merge request is closed.';
  if (isDraft(mr)) return 'the merge request is marked as draft.';
  const hasFailed = pipeline && FINISHED.includes(pipeline.status) && pipeline.status !== 'success';
  return hasFailed ? 'the pipeline did not succeed.' : undefined;
}

/**
 * ee/app/services/merge_trains/refresh_merge_request_service.rb. A car whose ground has moved gets a new commit and a new
 * pipeline, which runs as whoever added it. Neither the description, the labels nor the threads are looked at.
 */
export async function rebuildTrains(gl: Instance, project: Project) {
  const ends = new Map<string, string>();
  for (const car of project.cars.filter(isActive)) {
    const { mr, user, targetBranch, pipeline: outdated } = car;
    const onto = ends.get(targetBranch) ?? branchTip(project, targetBranch)!;
    const invalid = whyInvalid(car);
    const result = invalid ? undefined : car.result?.onto === onto ? car.result : await buildResult(gl, mr, user, onto);
    if (!result) {
      removeCar(gl, car, user, invalid ?? 'the merge train pipeline could not be prepared: Failed to merge.');
      continue;
    }
    ends.set(targetBranch, result.commit);
    if (result === car.result) continue;

    const ref = `refs/merge-requests/${mr.iid}/train`;
    writeRef(project.dir, ref, result.commit);
    writeRef(project.dir, `refs/keep-around/${result.commit}`, result.commit);
    const run = { sha: result.commit, sourceSha: headOf(mr), ref, source: 'merge_request_event', mergeRequest: mr };
    car.pipeline = await createPipeline(gl, project, { ...run, user, jobs: [], forcedStatus: 'pending' });
    Object.assign(car, { result, status: 'fresh', updatedAt: gl.clock.now() });
    if (outdated && !FINISHED.includes(outdated.status)) {
      outdated.forcedStatus = 'canceled';
      await settle(gl, outdated);
    }
  }
}

/** Merges each car at the front whose pipeline has passed, in the name of whoever added it. */
export async function advanceTrain(gl: Instance, project: Project, branch: string) {
  for (;;) {
    await rebuildTrains(gl, project);
    const [car] = trainOf(project, branch);
    if (car?.pipeline?.status !== 'success') return;
    const { mr, user } = car;
    const now = gl.clock.now();
    Object.assign(car, { status: 'merged', mergedAt: now, updatedAt: now });
    await withRefLock(project, () => land(gl, mr, user, car.result!));
    if (mr.removeSourceBranch) await removeSourceBranch(gl, mr, user);
  }
}
