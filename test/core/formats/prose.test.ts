import { describe, expect, it } from 'vitest';
import { readStatements } from '../../../src/core/formats/prose/index.ts';
import { claimLabel } from '../../../src/core/model/verification.ts';

const READ = [
  ['All 42 tests pass', 'tests_pass: 42'],
  ['All 1,204 tests pass.', 'tests_pass: 1204'],
  ['**All tests pass** ✅', 'tests_pass'],
  ['Split the parser; all tests pass.', 'tests_pass'],
  ['Rounds prices down. The test suite passes.', 'tests_pass'],
  ['Tests: 12 passed', 'tests_pass'],
  ['All 40 existing tests still pass, confirming that this does not change the output.', 'tests_pass'],
  ['## Test plan\n\n- [x] `npm test` passes\n- [ ] Lint passes', 'tests_pass'],
  ['## Checklist\n\n- [X] Tests pass\n- No new dependencies', 'tests_pass'],
  ['Lint, build and tests all pass.', 'lint_clean, build_passes, tests_pass'],
  ['- `make lint` — clean', 'lint_clean'],
  ['Docs only', 'docs_only'],
  ['Docs only: fixes a typo in the guide.', 'docs_only'],
  ['Docs only: corrects the guide.', 'docs_only'],
  ['This MR only touches the documentation.', 'docs_only'],
  ['Risk: low (documentation-only change).', 'docs_only'],
  ['Docs only\r\nNo new dependencies\r\n', 'docs_only, no_new_dependencies'],
  ['This change adds no new dependencies.', 'no_new_dependencies'],
  ['No breaking API changes', 'no_breaking_api_change'],
  ['### Breaking changes\n\nNone', 'no_breaking_api_change'],
  ['- [x] Bug fix (non-breaking change which fixes an issue)', 'no_breaking_api_change'],
  ['No API changes, no database migrations and no CI changes.', 'no_api_change, no_migrations, no_ci_change'],
  ['Maintains backward compatibility with existing clients.', 'no_breaking_api_change'],
  ['This rounds prices while maintaining backward compatibility.', 'no_breaking_api_change'],
  ['All tests pass and the linter reports 0 issues.', 'tests_pass, lint_clean'],
  ['- Add CartTotal_RoundsDown_test to verify rounding', 'tests_added'],
  ['Regression test asserts that an empty cart costs nothing.', 'tests_added'],
  ['- Added tests for the cart\n  - All tests pass', 'tests_added'],
  ['Added tests for the empty cart.', 'tests_added'],
  ['I added two regression tests that fail if the total is not rounded.', 'tests_added'],
  ['- [x] I have added tests that prove my fix is effective', 'tests_added'],
  ['Round prices down\n\n- Add unit tests for the cart', 'tests_added'],
  ['Added 3 tests for the cart. All 3 tests pass.', 'tests_added'],
  ['## Next steps\n\n- Add tests for refunds\n\n## Testing\n\nAll tests pass.', 'tests_pass'],
  ['<details>\n\nDocs only.\n\n</details>\n\nAll tests pass.', 'tests_pass'],
];

const NOT_READ = {
  negation: [
    'Not all tests pass.',
    "The tests don't pass.",
    'This is not docs only.',
    'No tests pass.',
    'Added no tests.',
    'No tests added.',
    'Docs only: no',
    'Docs only? No.',
    '- [ ] All tests pass',
    '- [~] Added tests for the cart',
    '- ❌ Tests pass',
    '~~All tests pass~~',
    'I could not confirm these:\n\n- All tests pass',
  ],
  question: [
    'Do all tests pass?',
    'All tests pass?',
    'Added tests for this?',
    '## Do these hold?\n\n- No new dependencies',
  ],
  plan: [
    'All tests will pass.',
    'I will add tests for the cart.',
    'TODO: add tests for the cart',
    'Plan: add tests for the cart',
    '## Remaining work\n\n- Add tests for refunds',
    'Next:\n- Add tests for refunds',
    '- Add tests for refunds in a follow-up',
    '## Acceptance criteria\n\n- All tests pass',
    'Merge once all tests pass.',
  ],
  instruction: [
    'Make sure that\nall tests pass.',
    'Ensure all tests pass',
    'Please add tests for the cart.',
    'Add tests for the cart.',
    'Keep it docs only.',
    'Before merging:\n\n- All tests pass',
    'Run `npm test` and check that all tests pass.',
    'Fix the imports so that lint and tests pass',
  ],
  hedge: [
    'All tests should pass.',
    'I think all tests pass.',
    'Mostly docs only.',
    'All tests pass locally.',
    'All tests pass, except the e2e suite.',
    'All tests pass. Except on Windows.',
    'All tests pass.\n\n2 tests still fail on Windows.',
    '- [x] Tests added (if applicable)',
    '- [x] Added or updated tests',
  ],
  quotation: [
    '> All tests pass',
    '>>>\n\nAll tests pass.\n\n>>>',
    '```\nAll tests pass\n```',
    '<!-- All tests pass -->',
    'Prints `All tests pass` at the end.',
    '"All tests pass. No new dependencies."',
    'The issue says: no new dependencies.',
    'The reporter wrote:\n\nAll tests pass.',
    'Skips the pipeline for docs-only changes.',
  ],
  changelog: [
    '## Release notes\n\n## 2.1.0\n\n## Fixes\n\n- No breaking changes\n- Added tests for the parser',
    'Changelog:\n\n- Added tests for the parser',
    '### v4.2.0\n\nNo breaking changes.',
    '<details><summary>From the package</summary>\n\n- No new dependencies\n\n</details>',
  ],
  subset: [
    'The parser tests pass.',
    'All unit tests pass.',
    'All tests pass in the cart package.',
    'In the cart package, all tests pass.',
    'cart: all tests pass',
    'All tests pass (31 cart tests).',
    '`pytest tests/test_cart.py` passes',
    '18/22 tests pass',
    'All tests pass (6/6 CartTests).',
    'All tests pass (35 Cart, 9 Checkout).',
    'Renames a field (backward compatible).',
    'Maintains backward compatibility when the flag is off.',
    'No new dependencies in the client.',
    '- `README.md`: docs only',
    'Docs only, plus a fix to the parser.',
    'The first commit is docs only.',
  ],
  'earlier state': [
    'All tests passed before this change.',
    'Previously, all tests passed.',
    'All tests pass on main.',
    '## Before\n\nAll tests pass.',
    'Added tests for the cart in !12.',
    '* Add tests for the cart\n\n* Remove the new tests',
  ],
  'other thing added': ['- Add test helpers', '- Add a flag to skip tests', '- Add the e2e tests to CI'],
};

describe('plain statements', () => {
  it.each(READ)('reads %j as %s', (text, claims) => {
    expect(readStatements(text).map(claimLabel).join(', ')).toBe(claims);
  });

  it.each(Object.entries(NOT_READ).flatMap(([kind, texts]) => texts.map((text) => [kind, text])))(
    'takes no %s for a claim: %j',
    (_, text) => {
      expect(readStatements(text)).toEqual([]);
    },
  );

  it('keeps the sentence that it read, and none of the code in it', () => {
    expect(readStatements('Rounds down. **Added** tests\nfor `total()`.')).toEqual([
      { claim: 'tests_added', words: 'Added tests for ….' },
    ]);
  });

  it('reads nothing in a text over the limit', () => {
    expect(readStatements(`Docs only.\n\n${'x\n'.repeat(4000)}`)).toHaveLength(1);
    expect(readStatements(`Docs only.\n\n${'x\n'.repeat(5000)}`)).toEqual([]);
  });
});
