import { type ClaimCheck, unverifiable } from './check.ts';
import { judgeJobs } from './job-results.ts';

export const jobPasses: ClaimCheck = {
  name: 'job_passes',
  guide: 'the named CI job passes, as in `job_passes: typecheck`',
  jobs: true,
  judge(facts, argument) {
    if (!argument) return unverifiable('it names no job; write job_passes: NAME');
    const name = argument.replace(/^(["'])(.*)\1$/, '$2');
    return judgeJobs(facts, (job) => job.name === name || job.group === name, `the pipeline has no job named ${name}`);
  },
};
