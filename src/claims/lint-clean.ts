import type { ClaimCheck } from './check.ts';
import { judgeRole } from './job-results.ts';
import { judgeFindings } from './new-findings.ts';

export const lintClean: ClaimCheck = {
  jobs: true,
  report: 'lint',
  judge(facts) {
    if (!facts.onHead.pipeline) return judgeFindings(facts, 'lint');
    const jobs = judgeRole(facts, 'lint');
    const neverReported = [facts.onHead, facts.onBase].every(({ reports }) => reports.lint.state === 'missing');
    if (jobs.verdict !== 'verified' || neverReported) return jobs;
    const findings = judgeFindings(facts, 'lint');
    return findings.verdict === 'verified' ? { ...jobs, reason: `${jobs.reason}; ${findings.reason}` } : findings;
  },
};
