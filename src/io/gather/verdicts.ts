import { believedVerdicts, type JobVerdicts } from '../../core/claims/job-verdicts.ts';
import { readVerdictLines } from '../../core/formats/verdict-log.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Evidence } from '../../core/model/evidence.ts';
import { Verdict } from '../../core/model/verdict.ts';
import { named } from '../../core/policy/jobs.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { jobFiles, jobLog } from '../gitlab/artifacts.ts';
import { ifAllowed } from '../gitlab/client.ts';
import type { ProjectRef } from '../gitlab/projects.ts';
import type { HeadRun } from './head-pipeline.ts';
import type { CiJob } from './pipeline-jobs.ts';

/** Where the verify job keeps each verdict with nothing cut. */
const VERDICT_FILES = /(^|\/)permit-verdicts\/[\w-]+\.json$/;

/** From the policy's jobs on the head's pipeline, and from no other. */
export async function gatherVerdicts(
  project: ProjectRef,
  run: HeadRun,
  head: string,
  policy: Policy,
): Promise<Record<string, Evidence<Verdict>>> {
  const jobs = run.jobs
    .filter(named(policy.jobs.verdicts))
    .filter(({ status }) => status === 'passed' || status === 'failed');
  return believedVerdicts(await Promise.all(jobs.map((job) => readJob(project, job))), [head, run.ranOn], policy);
}

async function readJob(project: ProjectRef, job: CiJob): Promise<JobVerdicts> {
  const log = await ifAllowed(jobLog(project, job.id));
  const { verdicts, malformed, truncated } = readVerdictLines(log ?? '');
  if (malformed > 0) return { job, verdicts, fault: `job ${job.name} printed a VERDICT line that breaks the contract` };
  if (log && !truncated) return { job, verdicts };
  const saved = await savedVerdicts(project, job);
  return saved.length > 0
    ? { job, verdicts: saved }
    : { job, verdicts, fault: `the log of job ${job.name} is cut off, erased or closed to this token` };
}

async function savedVerdicts(project: ProjectRef, job: CiJob): Promise<Verdict[]> {
  try {
    const files = (await ifAllowed(jobFiles(project, job.id, VERDICT_FILES))) ?? [];
    return files.map(({ text }) => Verdict.parse(JSON.parse(text)));
  } catch (error) {
    if (error instanceof PermitError && error.code !== 'UNREADABLE' && error.code !== 'TOO_LARGE') throw error;
    return [];
  }
}
