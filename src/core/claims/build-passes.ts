import type { ClaimCheck } from './check.ts';
import { judgeRole } from './job-results.ts';

export const buildPasses: ClaimCheck = {
  name: 'build_passes',
  guide: 'the build jobs pass',
  jobs: true,
  judge: (facts) => judgeRole(facts, 'build'),
};
