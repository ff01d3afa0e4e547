import type { GuardFinding } from '../model/guard.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Policy } from '../policy/schema.ts';
import type { DiffFacts } from './diff-facts.ts';
import { evidenceChanged } from './evidence-changed.ts';
import { lockfileDrift } from './lockfile-drift.ts';
import { newRisks } from './new-risks.ts';
import { testsVanished } from './tests-vanished.ts';
import { testsWeakened } from './tests-weakened/index.ts';

type GuardFacts = DiffFacts & Pick<Snapshot, 'claims' | 'pipelineFiles' | 'onBase' | 'onHead'>;
type Finding = GuardFinding & { certain?: boolean };

const GUARDS: ((facts: GuardFacts, policy: Policy) => Finding[])[] = [
  (facts) => testsWeakened(facts, { strictExpectations: facts.claims.some(({ claim }) => claim === 'flaky_fixed') }),
  testsVanished,
  (facts) => evidenceChanged(facts),
  (facts) => lockfileDrift(facts),
  newRisks,
];

export function runGuards(facts: GuardFacts, policy: Policy): Finding[] {
  return GUARDS.flatMap((guard) => guard(facts, policy));
}
