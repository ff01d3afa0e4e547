import { testsWeakened } from '../../core/guards/tests-weakened/index.ts';
import { GuardFinding } from '../../core/model/guard.ts';
import { categorizer } from '../../core/policy/categories.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { readChanges } from '../../io/git/changes.ts';
import type { Range } from '../../io/git/range.ts';

/** The `tests_weakened` guard, as strict as it is under the `flaky_fixed` claim. */
export async function weakenedTests({ repo, base, tree }: Range, policy: Policy): Promise<GuardFinding[]> {
  const facts = { changes: await readChanges(repo, base, tree), categoryOf: categorizer(policy) };
  return testsWeakened(facts, { strictExpectations: true }).map((finding) => GuardFinding.parse(finding));
}
