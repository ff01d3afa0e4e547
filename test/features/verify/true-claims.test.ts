import { describe, expect, it } from 'vitest';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { findTrueClaims } from '../../../src/features/verify/true-claims.ts';
import { permit } from '../../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../../kit/repo.ts';
import { BASE_TESTS, failing, junit } from '../../kit/scenario.ts';

function working(files: Files) {
  const repo = makeRepo({ 'src/cart.js': 'export const total = 1;\n' });
  repo.branch();
  repo.write(files);
  return repo.dir;
}

const code = working({ 'src/cart.js': 'export const total = 2;\n' });

describe('permit claims', () => {
  it('prints a section that verify accepts whole, and nothing else on standard output', async () => {
    const reports = tempDir({ 'junit.xml': junit(BASE_TESTS) });
    const { code: exit, stdout } = await permit(['claims', '--reports', reports], { cwd: code });
    expect(exit).toBe(0);
    expect(stdout).toMatch(/^## Claims\n\n- tests_pass\n(- \w+\n)+- only_touches: `src\/cart.js`\n$/);
    expect(stdout).not.toContain('docs_only');
    const { claims } = await verifyLocal({ repo: code, claims: stdout, reports });
    expect(claims.map(({ verdict }) => verdict)).toEqual(stdout.match(/^- /gm)?.map(() => 'verified'));
  });

  it.each([
    ['no report', undefined, 'unverifiable'],
    ['a failure', tempDir({ 'junit.xml': junit([failing('pays')]) }), 'contradicted'],
  ])('leaves out tests_pass with %s, and says so', async (_, reports, verdict) => {
    const { section, leftOut } = await findTrueClaims({ repo: code, reports });
    expect(section).not.toContain('tests_pass');
    expect(leftOut).toMatchObject([{ claim: 'tests_pass', verdict, required: true }]);
  });

  it.each([
    [Array.from({ length: 9 }, (_, n) => `docs/guide/${n}.md`), '- only_touches: `docs/guide/**`\n'],
    [['docs/a, b [1].md', 'README.md'], '- only_touches: `README.md, docs/**`\n'],
  ])('names the folder where a list cannot name %j', async (paths, line) => {
    const { section } = await findTrueClaims({ repo: working(Object.fromEntries(paths.map((path) => [path, 'A\n']))) });
    expect(section).toContain('- docs_only\n');
    expect(section).toContain(line);
  });

  it('prints no section when nothing changed', async () => {
    const { code: exit, stdout, stderr } = await permit(['claims'], { cwd: working({}) });
    expect([exit, stdout]).toEqual([3, '']);
    expect(stderr).toContain('Nothing differs');
  });
});
