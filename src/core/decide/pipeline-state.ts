import { needsPipeline } from '../claims/index.ts';
import { parseClaim } from '../formats/claim-item.ts';
import { isPresent } from '../model/evidence.ts';
import { isDeclared, type Reason } from '../model/verification.ts';
import { listOf } from '../model/words.ts';
import { requiredClaims } from '../policy/categories.ts';
import { durationMs } from '../policy/fields.ts';
import type { Case, Obstacle } from './case.ts';

export interface PipelineState {
  failed?: Reason;
  /** Still within the wait limit. */
  awaited?: Obstacle;
  overdue?: Obstacle;
  deadline: number;
  /** From this moment the evidence was what it is now. */
  settledAt: number;
}

export function pipelineState(facts: Case): PipelineState {
  const { request, onHead, policy, head, now } = facts;
  if (!request || !onHead.pipeline) return { deadline: now, settledAt: now };
  const pushedAt = Date.parse(request.pushedAt);
  const pipeline = isPresent(onHead.pipeline) && onHead.pipeline.commit === head ? onHead.pipeline.value : undefined;
  // Counted from the push alone, a retry of an old failure would be overdue at once, and an approval would pass over it.
  const startedAt = Math.max(pushedAt, Date.parse(pipeline?.runningSince ?? request.pushedAt));
  const deadline = startedAt + durationMs(policy.merge.waitLimit);
  const settledAt = Math.max(pushedAt, Date.parse(pipeline?.finishedAt ?? request.pushedAt));

  if (pipeline?.status === 'failed') {
    const jobs = pipeline.jobs.filter((job) => job.status === 'failed' && !job.allowFailure).map((job) => job.name);
    const message = jobs.length > 0 ? `the pipeline failed in ${listOf(jobs)}` : 'the pipeline failed';
    return {
      failed: { code: 'pipeline_failed', message },
      deadline,
      settledAt,
    };
  }
  const wanting = pipeline ? (UNFINISHED[pipeline.status] ?? baselineRunning(facts)) : withoutPipeline(facts);
  if (!wanting) return { deadline, settledAt };
  if (now < deadline) return { awaited: wanting, deadline, settledAt };
  const message = `${wanting.message}, ${policy.merge.waitLimit} after ${startedAt > pushedAt ? 'it began' : 'the push'}`;
  const overdue = { code: 'pipeline_overdue', message, next: 'Run the pipeline, or approve without it.' };
  return { overdue, deadline, settledAt: Math.max(settledAt, deadline) };
}

export const BASELINE_RUNNING: Obstacle = {
  code: 'baseline_running',
  message: "the base's tests are still running",
  next: "Wait for the base's pipeline.",
};

const UNFINISHED: Record<string, Obstacle> = {
  running: { code: 'pipeline_running', message: 'the pipeline is running', next: 'Wait for the pipeline.' },
  stopped: {
    code: 'pipeline_stopped',
    message: 'the pipeline was cancelled, skipped, held at a manual job or let down by a runner',
    next: 'Play or retry its jobs.',
  },
};

function withoutPipeline({ onHead: { pipeline }, claims, policy, categories }: Case): Obstacle | undefined {
  const next = 'Wait for a pipeline on the head, or start one.';
  if (pipeline?.state === 'present')
    return { code: 'stale', message: 'the newest pipeline is for an older commit', next };
  const required = requiredClaims(policy, categories).flatMap((text) => parseClaim(text) ?? []);
  // A pipeline that we could not read may have failed, so it matters even where none is needed.
  const matters = pipeline?.state !== 'missing' || [...claims.filter(isDeclared), ...required].some(needsPipeline);
  return pipeline && matters ? { code: 'pipeline_missing', message: pipeline.detail, next } : undefined;
}

/** Without the base's tests, nothing would notice the ones that vanished. */
function baselineRunning({ onHead, onBase }: Case): Obstacle | undefined {
  if (!isPresent(onHead.reports.tests) || onBase.reports.tests.state !== 'pending') return undefined;
  return BASELINE_RUNNING;
}
