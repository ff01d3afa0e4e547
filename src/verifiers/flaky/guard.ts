import { readChanges } from '../../git/changes.ts';
import type { Range } from '../../git/range.ts';
import { testsWeakened } from '../../guards/tests-weakened/index.ts';
import { GuardFinding } from '../../model/guard.ts';
import { categorizer } from '../../policy/categories.ts';
import type { Policy } from '../../policy/schema.ts';

/** The `tests_weakened` guard, as strict as it is under the `flaky_fixed` claim. */
export async function weakenedTests({ repo, base, tree }: Range, policy: Policy): Promise<GuardFinding[]> {
  const facts = { changes: await readChanges(repo, base, tree), categoryOf: categorizer(policy) };
  return testsWeakened(facts, { strictExpectations: true }).map((finding) => GuardFinding.parse(finding));
}
