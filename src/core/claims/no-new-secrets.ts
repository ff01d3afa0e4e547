import type { ClaimCheck } from './check.ts';
import { judgeFindings } from './new-findings.ts';

export const noNewSecrets: ClaimCheck = {
  name: 'no_new_secrets',
  guide: 'the secret scanner runs and finds nothing new',
  report: 'secrets',
  judge(facts) {
    const ruling = judgeFindings(facts, 'secrets');
    const { secrets } = facts.onHead.reports;
    const gap = secrets.state === 'present' && secrets.value.gap;
    return gap && ruling.verdict === 'verified' ? { ...ruling, verdict: 'unverifiable', reason: gap } : ruling;
  },
};
