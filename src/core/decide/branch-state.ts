import { listOf, shortSha } from '../model/words.ts';
import { durationMs } from '../policy/fields.ts';
import type { Case, Concern, Obstacle } from './case.ts';

/** A pipeline is created a moment after its push. */
export const PIPELINE_GRACE_MS = 30_000;

export interface BranchState {
  concern?: Concern;
  /** It holds up only what would merge with no person. */
  awaited?: Obstacle;
  deadline?: number;
}

/** What the default branch's health asks of a merge request. */
export function branchState({ request, policy, now, level }: Case): BranchState {
  if (!request?.branch) return {};
  const { defaultBranch: name, branch } = request;
  if (branch.red) {
    const { commit, jobs, since } = branch.red;
    const message = `${name} is red: its pipeline for ${shortSha(commit)} failed ${jobs.length > 0 ? `in ${listOf(jobs)}` : 'with no job to blame'}`;
    const next = `Wait until ${name} is green. If this change mends it, a person has to approve it.`;
    return { concern: { code: 'branch_red', message, next, since: Date.parse(since) } };
  }
  if (level !== 'hands_off') return {};
  if (branch.unreadable) {
    const next = "Let the token read the project's pipelines, or have a person approve.";
    return { concern: { code: 'branch_untested', message: `the pipelines of ${name} cannot be read`, next } };
  }
  if (!branch.untested) return {};

  const { mr, mergedAt, pipeline } = branch.untested;
  const deadline =
    Date.parse(mergedAt) + (pipeline === 'unlikely' ? PIPELINE_GRACE_MS : durationMs(policy.merge.waitLimit));
  if (pipeline !== 'stopped' && now < deadline) {
    const message = `the pipeline of ${name} has yet to pass with !${mr}, which merged hands-off`;
    return { awaited: { code: 'branch_pending', message, next: `Wait for the pipeline of ${name}.` }, deadline };
  }
  if (pipeline === 'unlikely') return {};
  const why = pipeline === 'stopped' ? 'was cancelled or skipped' : `has no result after ${policy.merge.waitLimit}`;
  const message = `the pipeline of ${name} with !${mr}, which merged hands-off, ${why}`;
  return {
    concern: { code: 'branch_untested', message, next: `Run a pipeline on ${name}, or have a person approve.` },
  };
}
