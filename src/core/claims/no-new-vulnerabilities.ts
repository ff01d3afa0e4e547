import type { ClaimCheck } from './check.ts';
import { judgeFindings } from './new-findings.ts';

export const noNewVulnerabilities: ClaimCheck = {
  report: 'vulnerabilities',
  judge: (facts) => judgeFindings(facts, 'vulnerabilities'),
};
