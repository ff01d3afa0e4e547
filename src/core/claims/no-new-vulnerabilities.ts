import type { ClaimCheck } from './check.ts';
import { judgeFindings } from './new-findings.ts';

export const noNewVulnerabilities: ClaimCheck = {
  name: 'no_new_vulnerabilities',
  guide: 'the security scanners run and find nothing new',
  report: 'vulnerabilities',
  judge: (facts) => judgeFindings(facts, 'vulnerabilities'),
};
