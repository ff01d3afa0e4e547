import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CLAIM_NAMES } from '../../../src/core/claims/index.ts';
import { parseClaim } from '../../../src/core/formats/claim-item.ts';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { claimLabel } from '../../../src/core/model/verification.ts';

const RUNS = { seed: 2026, numRuns: 200 };
const labels = (text: string) => readClaims(text).claims.map(claimLabel);
const item = (text: string) => readClaims(`## Claims\n\n- ${text}\n`).claims;

describe('the section', () => {
  const LIST = '- tests_pass\n- docs_only';

  it.each([
    ['any heading level', `###### Claims\n${LIST}`],
    ['any letter case', `# CLAIMS\n${LIST}`],
    ['an underlined heading', `Claims\n------\n${LIST}`],
    ['a closed heading', `## Claims ##\n${LIST}`],
    ['no space after the hashes', `##Claims\n${LIST}`],
    ['a numbered heading', `## 3. Claims\n${LIST}`],
    ['an emoji', `## ✅ Claims\n${LIST}`],
    ['bold', `**Claims**\n${LIST}`],
    ['bold with a colon', `**Claims:**\n\n${LIST}`],
    ['a commit message', `Fix the total\n\nIt was off by one.\nClaims:\n${LIST}\n\nSigned-off-by: A <a@example.com>`],
    ['stars', '## Claims\n* tests_pass\n* docs_only'],
    ['numbers', '## Claims\n1. tests_pass\n2) docs_only'],
    ['mixed bullets and blank lines', '## Claims\n\n- tests_pass\n\n\n+ docs_only'],
    ['an indented list', '## Claims\n  - tests_pass\n  - docs_only'],
    ['CRLF and a BOM', `\uFEFF## Claims\n${LIST}\n`.replaceAll('\n', '\r\n')],
    ['no-break spaces', `## Claims\n${LIST}`.replaceAll(' ', '\u00A0')],
    ['a sentence before the list', `## Claims\n\nI checked these:\n\n${LIST}`],
    ["a template's comment", `## Claims\n<!--\n- lint_clean\n-->\n${LIST}`],
    ['a footer straight below', `## Claims\n${LIST}\nCloses #12`],
    ['a footer with a list', `## Claims\n${LIST}\n\nStill to do:\n- lint_clean`],
    ['a rule and a list below', `## Claims\n${LIST}\n\n---\n- lint_clean`],
    ['another section below', `## Claims\n${LIST}\n## Notes\n- lint_clean`],
    ['a list above', `## Summary\n- lint_clean\n## Claims\n${LIST}`],
    ['a closed fold above', `<details>\n\n## Claims\n- lint_clean\n\n</details>\n\n## Claims\n${LIST}`],
    ['a repeat', `## Claims\n${LIST}\n- Tests pass`],
  ])('is read with %s', (_, text) => {
    expect(labels(text)).toEqual(['tests_pass', 'docs_only']);
  });

  it.each([
    ['a quote', `> ## Claims\n> - tests_pass`],
    ['a quoted list', `## Claims\n> - tests_pass`],
    ["GitLab's multi-line quote", `>>>\n## Claims\n${LIST}\n>>>`],
    ['a fence', `\`\`\`md\n## Claims\n${LIST}\n\`\`\``],
    ['a fence that is never closed', `~~~\n## Claims\n${LIST}`],
    ['an indented block', '    ## Claims\n    - tests_pass'],
    ['a comment', `<!--\n## Claims\n\n${LIST}\n-->`],
    ['a fold', `<details><summary>Old</summary>\n\n## Claims\n${LIST}\n\n</details>`],
    ['a fold under the heading', `## Claims\n<details>\n\n${LIST}\n\n</details>`],
    ['a struck heading', `## ~~Claims~~\n${LIST}`],
    ['another heading', `## Claims I could not check\n${LIST}`],
    ['a disclaimer', `## Claims\n\nI could not check these:\n\n${LIST}`],
  ])('makes no claim in %s', (_, text) => {
    expect(readClaims(text)).toEqual({ claims: [], problem: expect.stringContaining('Claims section') });
  });

  it.each([
    ['size', `## Claims\n${LIST}\n${'x'.repeat(300_000)}`],
    ['nesting', `## Claims\n${'- '.repeat(5000)}tests_pass`],
    ['items', `## Claims\n${'- tests_pass\n'.repeat(101)}`],
  ])('is refused past the limit on %s', (_, text) => {
    expect(readClaims(text)).toEqual({ claims: [], problem: expect.stringContaining('over the limit') });
  });

  it('joins several only_touches items', () => {
    expect(labels('## Claims\n- only_touches: a/**\n- only_touches: b.md')).toEqual(['only_touches: a/**, b.md']);
  });
});

describe('an item', () => {
  it.each([
    'tests pass',
    'Tests-Pass',
    'TESTS_PASS',
    'testsPass',
    'tests\\_pass',
    'Tests pass.',
    '[x] tests_pass',
    '[X] `tests_pass`',
    '**tests_pass**',
    '**`tests_pass`**: true',
    '_tests pass_',
    '✅ tests_pass',
    'tests_pass ✅',
    'tests_pass: yes',
    'tests_pass (see the pipeline)',
    'tests_pass — no failures',
    'tests_pass: none failed',
    'tests_pass <!-- or not -->',
    'tests_pass: 3 new tests',
    'tests_pass (42 of them)',
    'tests_pass: 0 failures',
  ])('%s is tests_pass', (text) => {
    expect(item(text)).toEqual([{ claim: 'tests_pass' }]);
  });

  it.each([
    ['tests_pass: 42', '42'],
    ['`tests_pass: 1,204`', '1204'],
    ['**tests_pass:** **42** tests', '42'],
    ['tests_pass: 42/42', '42'],
    ['tests_pass: 42 passed in 3.1s', '42'],
    ['tests_pass = 42 (2 skipped, 0 failed)', '42'],
    ['job_passes: `test: [node, 20]`', 'test: [node, 20]'],
    ['job_passes: build docs - it was red before', 'build docs'],
    ['job_passes: fail-fast', 'fail-fast'],
    ['only_touches: docs/**, README.md', 'docs/**, README.md'],
    ['only_touches: `docs/**`, `README.md`.', 'docs/**, README.md'],
    ['`only_touches: docs/**`', 'docs/**'],
    ['**only_touches:** docs/**', 'docs/**'],
    ['**only_touches: docs/**, a.md**', 'docs/**, a.md'],
    ['only_touches: **/*.md, src/**/__init__.py', '**/*.md, src/**/__init__.py'],
    ['only_touches: docs/\\*\\*', 'docs/**'],
    ['only_touches: docs/** (a typo)', 'docs/**'],
    ['only_touches: app/(shop)/[id]/page.tsx', 'app/(shop)/[id]/page.tsx'],
    ['only_touches: TODO.md', 'TODO.md'],
    ['only_touches: not-found.tsx', 'not-found.tsx'],
    ['only_touches: [README.md](README.md), docs/**', 'README.md, docs/**'],
    ['only_touches: src/a.ts (the fix), test/a.ts (its test)', 'src/a.ts, test/a.ts'],
    ['only_touches: a.md,\n  b.md', 'a.md, b.md'],
    ['only_touches: a.md,\nb.md\nCloses #1', 'a.md, b.md'],
    ['only_touches:\n  - `a.md` (new)\n  - b/**: the rest', 'a.md, b/**'],
    ['only_touches: docs/**\n  - just a typo', 'docs/**'],
  ])('%j has the argument %s', (text, argument) => {
    expect(item(text)).toEqual([{ claim: expect.any(String), argument }]);
  });

  it.each([
    '[ ] tests_pass',
    '[] tests_pass',
    '[~] tests_pass',
    '~~tests_pass~~',
    '[x] ~~tests_pass~~',
    '❌ tests_pass',
    '<del>tests_pass</del>',
    '<!-- tests_pass -->',
    'tests_pass: false',
    '`tests_pass`: **No**',
    'tests_added: 0',
    'tests_pass: N/A',
    'tests_pass (not run)',
    'tests_pass: no, two fail',
    'only_touches: n/a',
    'tests_pass?',
  ])('%s is no claim', (text) => {
    expect(item(text)).toEqual([]);
  });

  it.each([
    'tests_pass, except the flaky one',
    'tests pass locally',
    'tests_pass: 41/42',
    'tests_pass: 41 passed, 1 failed',
    'tests_pass: 12 tests in cart.test.ts',
    'tests_pass: 3 (the new ones)',
    "tests_pass: I couldn't run them",
    'tests_pass\n  - apart from the e2e suite',
    'tests_added: none needed',
    'tests_added: no new tests',
    'lint_clean: n/a for docs',
    'only_touches: src/** (plus the lockfile)',
    'only_touches: a.ts - fix, b.ts - test',
  ])('%j carries a caveat', (text) => {
    expect(item(text)).toEqual([expect.objectContaining({ caveat: expect.stringMatching(/\w/) })]);
  });

  it.each([
    ['test_pass', 'test_pass'],
    ['All tests pass: 12', 'all_tests_pass'],
    ['Lint clean-up', 'lint_clean_up'],
    ['tests_passed', 'tests_passed'],
  ])('%s keeps its unknown name', (text, claim) => {
    expect(item(text)).toEqual([{ claim }]);
  });
});

describe('properties', () => {
  const of = fc.constantFrom;
  const names = fc.uniqueArray(of(...CLAIM_NAMES.filter((name) => !/only_touches|job_passes/.test(name))), {
    minLength: 1,
  });
  const style = fc.record({
    title: of('# Claims', '### claims:', '**Claims**', 'CLAIMS:'),
    bullet: of('-', '*', '1.'),
    box: of('', '[x] '),
    marks: of('', '`', '**', '_'),
    gap: of('_', ' ', '-'),
    remark: of('', '.', ': true', ' (checked)', ' - see above'),
    eol: of('\n', '\r\n', '\n\n'),
  });

  it('any mix of styles gives the claims written', () => {
    fc.assert(
      fc.property(names, style, (claims, { title, bullet, box, marks, gap, remark, eol }) => {
        const items = claims.map((name) => `${bullet} ${box}${marks}${name.replaceAll('_', gap)}${marks}${remark}`);
        expect(readClaims([title, ...items].join(eol)).claims).toEqual(claims.map((claim) => ({ claim })));
      }),
      RUNS,
    );
  });

  it('globs come back as written', () => {
    const segment = of('src', '**', '*.md', '__init__.py', '{a,b}', '[id]', '(shop)', '.github', 'no', 'todo.txt', 'é');
    const glob = fc.array(segment, { minLength: 2, maxLength: 4 }).map((parts) => parts.join('/'));
    fc.assert(
      fc.property(fc.array(glob, { minLength: 1, maxLength: 4 }), of('', '`'), (globs, mark) => {
        const written = globs.map((each) => mark + each + mark).join(', ');
        expect(parseClaim(`only_touches: ${written}`)).toEqual({ claim: 'only_touches', argument: globs.join(', ') });
      }),
      RUNS,
    );
  });

  const pieces = of('## Claims', '\n', '\n\n', '- ', '  ', 'tests_pass', 'only_touches', ':', '*', '`', '(', '[', '\\');
  const noise = fc.array(fc.oneof(pieces, fc.string({ unit: 'binary', maxLength: 3 })), { size: 'medium' });

  it('any text gives claims or a reason, and none from inside a fence', () => {
    fc.assert(
      fc.property(noise, (parts) => {
        const text = `## Claims\n- ${parts.join('')}`;
        const { claims, problem } = readClaims(text);
        expect(claims.length > 0).toBe(problem === undefined);
        expect(labels(`~~~~\n${text}\n~~~~`)).toEqual([]);
      }),
      RUNS,
    );
  });
});
