import { branchTip, type Commit, git, mergeBase, readLog, writeRef } from '../git.ts';
import { headOf, type Instance, latestVersion, type MergeRequest, type Pipeline, type User } from '../state.ts';
import { carOf, removeCar } from './cars.ts';
import { versionCommits } from './diffs.ts';
import { addSystemNote, escapeHtml } from './notes.ts';

/** Stores the diff between the two branches as they are now. `knownBase` saves a process. */
export async function addVersion(gl: Instance, mr: MergeRequest, knownBase?: string) {
  const { dir } = mr.project;
  const head = branchTip(mr.sourceProject, mr.sourceBranch) ?? headOf(mr);
  const start = branchTip(mr.project, mr.targetBranch)!;
  if (mr.sourceProject !== mr.project) await git(dir, ['fetch', '--quiet', '--no-tags', mr.sourceProject.dir, head]);
  const base = knownBase ?? (await mergeBase(dir, start, head)) ?? null;
  writeRef(dir, `refs/merge-requests/${mr.iid}/head`, head);
  writeRef(dir, `refs/keep-around/${head}`, head);
  mr.updatedAt = gl.clock.now();
  mr.versions.push({ id: gl.nextId(), head, base, start, createdAt: mr.updatedAt });
  mr.conflicts = undefined;
  updateHeadPipeline(mr);
}

const NOT_CI_SOURCES = ['webide', 'parent_pipeline', 'duo_workflow', 'security_orchestration_policy'];
export const isCiSource = (pipeline: Pipeline) => !NOT_CI_SOURCES.includes(pipeline.source);

/** The MR's own pipelines, then those of its branch; each newest first. */
export function pipelinesOf(mr: MergeRequest, isOurCommit: (sha: string) => boolean) {
  const all = [...new Set([mr.project, mr.sourceProject])]
    .flatMap((project) => project.pipelines)
    .filter(isCiSource)
    .sort((a, b) => b.id - a.id);
  const ofBranch = (pipeline: Pipeline) =>
    pipeline.project === mr.sourceProject && pipeline.ref === mr.sourceBranch && isOurCommit(pipeline.sha);
  return [...all.filter((pipeline) => pipeline.mergeRequest === mr), ...all.filter(ofBranch)];
}

export const isForHead = (mr: MergeRequest, pipeline: Pipeline) => (pipeline.sourceSha ?? pipeline.sha) === headOf(mr);

/** With no pipeline for the new head, the old head's stays. */
export function updateHeadPipeline(mr: MergeRequest) {
  mr.headPipeline = pipelinesOf(mr, () => true).find((pipeline) => isForHead(mr, pipeline)) ?? mr.headPipeline;
}

export function abortAutoMerge(gl: Instance, mr: MergeRequest, user: User, reason: string) {
  if (!mr.autoMerge) return;
  const car = carOf(mr);
  if (car) return removeCar(gl, car, user, reason);
  mr.autoMerge = undefined;
  addSystemNote(gl, mr, user, `aborted the automatic merge because ${reason}`);
}

/** The note that a push leaves (app/services/system_notes/commit_service.rb). */
export async function noteAddedCommits(gl: Instance, mr: MergeRequest, pusher: User, from: string) {
  const version = latestVersion(mr);
  const pushed = (await readLog(mr.project.dir, [`${from}..${version.head}`])).reverse();
  if (pushed.length === 0) return;
  const own = new Set((await versionCommits(mr, version)).map(({ id }) => id));
  const fresh = pushed.filter(({ id }) => own.has(id));
  const existing = pushed.filter(({ id }) => !own.has(id));
  const earlier = fresh.slice(0, -10);
  const count = (commits: Commit[], noun: string) => `${commits.length} ${noun}${commits.length === 1 ? '' : 's'}`;
  const range = (commits: Commit[], start: string) =>
    `${commits.length === 1 ? '' : `${start.slice(0, 8)}...`}${commits.at(-1)!.id.slice(0, 8)}`;
  const items = [
    existing.length > 0 &&
      `${range(existing, from)} - ${count(existing, 'commit')} from branch <code>${escapeHtml(mr.targetBranch)}</code>`,
    earlier.length > 0 && `${range(earlier, existing.at(-1)?.id ?? from)} - ${count(earlier, 'earlier commit')}`,
    ...fresh.slice(-10).map(({ id, title }) => `${id.slice(0, 8)} - ${escapeHtml(title)}`),
  ].filter(Boolean);
  const list = `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
  const link = `/${mr.project.path}/-/merge_requests/${mr.iid}/diffs?diff_id=${version.id}&start_sha=${from}`;
  addSystemNote(
    gl,
    mr,
    pusher,
    `added ${count(pushed, 'commit')}\n\n${list}\n\n[Compare with previous version](${link})`,
  );
}
