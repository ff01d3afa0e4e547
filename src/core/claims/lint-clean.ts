import type { ClaimCheck } from './check.ts';
import { judgeRole } from './job-results.ts';
import { judgeFindings } from './new-findings.ts';

export const lintClean: ClaimCheck = {
  name: 'lint_clean',
  guide: 'the lint jobs pass and report nothing new',
  jobs: true,
  report: 'lint',
  judge(facts) {
    if (!facts.onHead.pipeline) return judgeFindings(facts, 'lint');
    const jobs = judgeRole(facts, 'lint');
    const neverReported = [facts.onHead, facts.onBase].every(({ reports }) => reports.lint.state === 'missing');
    if (neverReported) return jobs;
    const findings = judgeFindings(facts, 'lint');
    if (jobs.verdict !== 'verified') {
      // A new finding in the change is its own, whatever may excuse the job.
      return jobs.excuse && findings.verdict === 'contradicted' && !findings.excuse ? findings : jobs;
    }
    return findings.verdict === 'verified' ? { ...jobs, reason: `${jobs.reason}; ${findings.reason}` } : findings;
  },
};
