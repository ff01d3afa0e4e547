import type { ClaimCheck } from './check.ts';
import { judgeRole } from './job-results.ts';

export const buildPasses: ClaimCheck = { jobs: true, judge: (facts) => judgeRole(facts, 'build') };
