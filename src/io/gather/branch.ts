import { changesDocsOnly, isHandsOff } from '../../core/ledger/merges.ts';
import type { BranchHealth } from '../../core/model/branch.ts';
import { type LedgerRecord, ofType } from '../../core/model/record.ts';
import { listFiles } from '../git/objects.ts';
import { listCommits } from '../git/revisions.ts';
import { ifAllowed } from '../gitlab/client.ts';
import { type JobItem, listJobs, listPipelines, type PipelineItem } from '../gitlab/pipelines.ts';
import { type CiJob, type CiRun, readRun } from './pipeline-jobs.ts';
import type { Project } from './project.ts';

const MAX_COMMITS = 500;
const MAX_RED_RUNS = 10;
const PAGE = 100;
/** Schedules and triggers run other jobs, for other ends, so they say nothing of a commit. */
const OF_PUSH = ['push', 'external'];
const BY_HAND = ['web', 'api'];

export interface BranchRun {
  commit: string;
  run: CiRun;
  result: 'green' | 'red' | 'running' | 'stopped';
  /** Jobs that have failed, or are being tried again. */
  failing: CiJob[];
}

export interface Branch {
  tip: string;
  health: BranchHealth;
  /** The first of the red pipelines in a row, every attempt of its jobs, and the pipelines before it, newest first. */
  firstRed?: BranchRun & { attempts: JobItem[]; earlier: BranchRun[] };
}

/** Follows the default branch back from `tip` to its newest green pipeline. */
export async function readBranch(project: Project, tip: string, records: readonly LedgerRecord[]): Promise<Branch> {
  const [pipelines, commits] = await Promise.all([
    listBranchPipelines(project),
    listCommits(project.repo, ['--first-parent', `--max-count=${MAX_COMMITS}`, tip]),
  ]);
  if (!pipelines) return { tip, health: { unreadable: true } };
  const runs: BranchRun[] = [];
  const reds: BranchRun[] = [];
  for (const commit of commits) {
    const found = await runOf(
      project,
      pipelines.filter(({ sha }) => sha === commit),
    );
    if (!found) continue;
    runs.push(found);
    if (found.result === 'green' || (found.result === 'red' && reds.push(found) === MAX_RED_RUNS)) break;
  }
  const [newest, first] = [reds[0], reds.at(-1)];
  if (!newest || !first) return { tip, health: { untested: await findUntested(project, commits, runs, records) } };

  const pipelineIds = [...new Set(first.failing.map(({ pipelineId }) => pipelineId))];
  const attempts = (await Promise.all(pipelineIds.map((id) => ifAllowed(listJobs(project, id))))).flatMap(
    (jobs) => jobs ?? [],
  );
  // A retry does not make the branch newly red.
  const failedAt = attempts
    .filter(({ name, status }) => status === 'failed' && first.failing.some((job) => job.name === name))
    .flatMap(({ finished_at }) => finished_at ?? [])
    .sort((a, b) => Date.parse(a) - Date.parse(b));
  const since = failedAt[0] ?? first.run.finishedAt ?? new Date().toISOString();
  return {
    tip,
    health: { red: { commit: newest.commit, jobs: newest.failing.map(({ name }) => name), since } },
    firstRed: { ...first, attempts, earlier: runs.slice(runs.indexOf(first) + 1) },
  };
}

async function listBranchPipelines(project: Project): Promise<PipelineItem[] | undefined> {
  const ref = project.defaultBranch;
  const all = await ifAllowed(listPipelines(project, { ref, maxPages: 1 }));
  // A frequent schedule can fill the page.
  const pushed = all && all.length >= PAGE ? await listPipelines(project, { ref, source: 'push', maxPages: 1 }) : [];
  return all && [...all, ...pushed].filter((pipeline) => pipeline.ref === ref);
}

/** The push's pipeline speaks for a commit. One run by hand does when that has no result, or by passing what it failed. */
async function runOf(project: Project, pipelines: readonly PipelineItem[]): Promise<BranchRun | undefined> {
  const newestOf = async (sources: readonly string[]): Promise<BranchRun | undefined> => {
    const pipeline = sources.flatMap((source) => pipelines.find((one) => one.source === source) ?? [])[0];
    return pipeline && resultOf(pipeline, await readRun(project, pipeline));
  };
  const pushed = await newestOf(OF_PUSH);
  if (pushed?.result === 'green') return pushed;
  const byHand = await newestOf(BY_HAND);
  if (!pushed || pushed.result === 'stopped') return byHand ?? pushed;
  if (byHand?.result !== 'green' || byHand.run.id < pushed.run.id) return pushed;
  const owed = pushed.result === 'red' ? pushed.failing : pushed.run.jobs.filter(({ status }) => status === 'pending');
  const passed = new Set(byHand.run.jobs.filter(({ status }) => status === 'passed').map(({ name }) => name));
  return owed.every(({ name }) => passed.has(name)) ? byHand : pushed;
}

function resultOf({ sha: commit, status }: PipelineItem, run: CiRun): BranchRun {
  const required = run.jobs.filter(({ allowFailure }) => !allowFailure);
  const failing = required.filter(
    (job) => job.item.status === 'failed' || (job.failedAttempts > 0 && job.status !== 'passed'),
  );
  const as = (result: BranchRun['result']): BranchRun => ({ commit, run, result, failing });
  if (status === 'failed' || run.status === 'failed' || failing.length > 0) return as('red');
  // Many a default branch ends at a deployment that waits for a button or a timer.
  const isAtGate =
    ['manual', 'scheduled'].includes(status) &&
    required.some((job) => job.status === 'passed') &&
    required.every(({ item }) => ['success', 'manual', 'scheduled', 'created', 'skipped'].includes(item.status));
  return as(run.status === 'passed' || isAtGate ? 'green' : run.status);
}

async function findUntested(
  { repo }: Project,
  commits: readonly string[],
  runs: readonly BranchRun[],
  records: readonly LedgerRecord[],
): Promise<BranchHealth['untested']> {
  const green = runs.find(({ result }) => result === 'green');
  const since = commits.slice(0, green && commits.indexOf(green.commit));
  const candidates = new Set(since);
  const merge = ofType(records, 'merge').findLast(
    (one) => candidates.has(one.body.commit) && isHandsOff(one) && !changesDocsOnly(one),
  );
  if (!merge) return undefined;
  const { mr, mergedAt, commit } = merge.body;
  if (runs.length === 0) {
    const hasCi = (await listFiles(repo, commit, ['.gitlab-ci.yml'])).length > 0;
    return hasCi ? { mr, mergedAt, pipeline: 'unlikely' } : undefined;
  }
  const including = runs.filter((run) => since.slice(0, since.indexOf(commit) + 1).includes(run.commit));
  if (including.some(({ result }) => result === 'running')) return { mr, mergedAt, pipeline: 'running' };
  return { mr, mergedAt, pipeline: including[0]?.commit === commits[0] ? 'stopped' : 'missing' };
}
