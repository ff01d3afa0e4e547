import { describe, expect, it } from 'vitest';
import { judged, outcome, touching } from './kit.ts';

describe('only_touches', () => {
  it.each([
    ['verified', 'docs/**, README.md', 'docs/a/b.md README.md'],
    ['verified', 'docs', 'docs/.hidden'],
    ['verified', './docs/ and "README.md" only', 'docs/a.md README.md'],
    ['verified', '[src/*.{ts, js}, test/**]', 'src/a.js test/a.js'],
    ['verified', 'app/[id]/page.tsx', 'app/[id]/page.tsx'],
    ['verified', 'src/a.ts (the fix), test/a.ts (its test)', 'src/a.ts test/a.ts'],
    ['contradicted', 'docs/**', 'docs/a.md .env'],
    ['contradicted', 'docs', 'src/a.js'],
    ['contradicted', 'docs/**', 'src/docs/a.js'],
    ['contradicted', 'docs/**', 'docs-old/a.md'],
    ['contradicted', 'files under docs/ and README.md', 'docs/a.md src/a.js'],
    ['contradicted', 'docs/** — no code changed', 'src/a.js'],
    ['contradicted', 'README.md', 'README.md src/README.md'],
    ['contradicted', 'src/**, !src/auth/**', 'src/auth/a.js'],
    ['unverifiable', '*.md', 'docs/a.md'],
    ['unverifiable', 'docs/*', 'docs/a/b.md'],
    ['unverifiable', 'total.ts', 'src/cart/total.ts'],
    ['unverifiable', 'cart/total.ts', 'src/cart/total.ts'],
    ['unverifiable', 'readme.md', 'README.md'],
    ['unverifiable', 'src\\cart.ts', 'src/cart.ts'],
    ['unverifiable', 'src/cart.ts:12', 'src/cart.ts'],
    ['unverifiable', 'src/*.(ts|js)', 'src/a.js'],
    ['unverifiable', './pkg/...', 'pkg/a/b.go'],
    ['unverifiable', 'the documentation', 'docs/a.md'],
    ['unverifiable', 'src/cart.ts and its tests', 'src/cart.ts test/cart.test.ts'],
    ['unverifiable', 'src/a.ts, src/b.ts, etc.', 'src/c.ts'],
    ['unverifiable', 'src/** (plus the changelog)', 'src/a.ts CHANGELOG.md'],
    ['unverifiable', 'src/** except for one page', 'README.md'],
    ['unverifiable', '', 'a.md'],
    ['unverifiable', '*a*a*a*a*a*b', 'a.md'],
  ])('%s: %s on %s', (verdict, globs, paths) => {
    expect(outcome(`only_touches: ${globs}`, { edits: touching(...paths.split(' ')) })).toBe(verdict);
  });

  it('counts the side that a rename leaves, and points at it', () => {
    expect(judged('only_touches: docs/**', { edits: { 'docs/a.js': ['a', 'a', 'src/a.js'] } })).toMatchObject({
      verdict: 'contradicted',
      evidence: [{ file: 'src/a.js' }],
    });
  });

  it('shows ten paths of many', () => {
    const edits = touching(...Array.from({ length: 25 }, (_, n) => `src/${n}.js`));
    expect(judged('only_touches: docs', { edits }).evidence.slice(10)).toEqual([{ message: 'and 15 more' }]);
  });
});

describe('the claims about a category', () => {
  it.each([
    ['verified', 'docs_only', 'README.md docs/a.png CHANGELOG'],
    ['contradicted', 'docs_only', 'README.md src/a.js'],
    ['contradicted', 'docs_only', 'requirements.txt'],
    ['unverifiable', 'docs_only', 'docs/conf.py'],
    ['unverifiable', 'docs_only', 'AGENTS.md'],
    ['unverifiable', 'docs_only', 'mkdocs.yml'],
    ['verified', 'no_migrations', 'src/a.js docs/migrations/v2.md'],
    ['contradicted', 'no_migrations', 'db/migrate/20260101_add.rb'],
    ['unverifiable', 'no_migrations', 'db/schema.rb'],
    ['unverifiable', 'no_migrations', 'shop/migrations/__init__.py'],
    ['verified', 'no_ci_change', 'src/ci.js'],
    ['contradicted', 'no_ci_change', '.gitlab-ci.yml'],
    ['unverifiable', 'no_ci_change', 'templates/node.gitlab-ci.yml'],
  ])('%s: %s on %s', (verdict, claim, paths) => {
    expect(outcome(claim, { edits: touching(...paths.split(' ')) })).toBe(verdict);
  });

  it.each([
    ['unverifiable', 'a.ts', 'f(1); // one', '/**\n * Runs.\n */\nf(1);'],
    [
      'unverifiable',
      'a.py',
      'def f():\n    """Old."""\n    return 1',
      'def f():\n    """New.\n\n    More."""\n    return 1',
    ],
    ['unverifiable', 'a.rs', 'fn f() {}', '/// Runs.\nfn f() {}'],
    ['unverifiable', 'a.cs', 'void F() {}', '/// <summary>Runs.</summary>\nvoid F() {}'],
    ['unverifiable', 'values.yaml', '# old\na: 1', '# new\na: 1'],
    ['contradicted', 'a.ts', 'f("http://a"); // one', 'f("http://b"); // one'],
    ['contradicted', 'a.ts', 'check();', '// check();'],
    ['contradicted', 'a.py', 'SQL = """a"""', 'SQL = """b"""'],
    ['contradicted', 'a.py', 'if a:\n  b()\nc()', 'if a:\n  b()\n  c()'],
    ['contradicted', 'a.c', '#define A 1', '#define A 2'],
    ['contradicted', 'a.ts', undefined, '// A new file.'],
  ])('%s: docs_only when %s goes from %j to %j', (verdict, path, before, after) => {
    expect(outcome('docs_only', { edits: { [path]: [before, after] } })).toBe(verdict);
  });

  it.each([
    ['verified', 'mkdocs.yml', { docs: { paths: 'mkdocs.yml' } }],
    ['contradicted', 'legal/terms.md', { docs: { exclude: 'legal' } }],
    ['unverifiable', 'billing/README.md', { billing: { paths: 'billing' } }],
    ['unverifiable', 'docs/package.json', { docs: { paths: 'docs' } }],
  ])('%s: docs_only on %s under the categories %j', (verdict, path, categories) => {
    expect(outcome('docs_only', { edits: touching(path), policy: { categories } })).toBe(verdict);
  });
});

it.each(['docs_only', 'no_migrations', 'no_ci_change', 'only_touches: **', 'no_api_change'])(
  'an empty diff leaves %s unverifiable',
  (claim) => {
    expect(outcome(claim, { edits: {} })).toBe('unverifiable');
  },
);

it('names the known claim nearest to an unknown one', () => {
  expect(judged('no_new_deps')).toMatchObject({
    verdict: 'unverifiable',
    reason: expect.stringContaining('no_new_dependencies'),
  });
});
