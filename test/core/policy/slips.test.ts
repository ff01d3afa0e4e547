import { expect, it } from 'vitest';
import { Policy } from '../../../src/core/policy/schema.ts';
import { idleGlobs, refuseMisnamedPolicy } from '../../../src/core/policy/slips.ts';
import { permit } from '../../kit/cli.ts';
import { makeRepo } from '../../kit/repo.ts';

it.each([
  '.permit/Policy.yml',
  '.Permit/policy.yml',
  '.permit/policy.yml.txt',
  '.permit/policies.yaml',
  '.permit/policy',
  '.permit.yml',
])('refuses a policy saved as %s', (path) => expect(() => refuseMisnamedPolicy([path])).toThrow(`${path} is not read`));

it('takes no other file for a policy', () =>
  expect(() => refuseMisnamedPolicy(['.permit/verify.yml', '.permit/policy.example.yml', 'policy.yml'])).not.toThrow());

it('names only the globs that match nothing', () => {
  const policy = Policy.parse({ categories: { billing: { paths: ['src/billing', 'src/biling/**', '**/*.py'] } } });
  expect(idleGlobs(policy, ['src/billing/pay.py'])).toEqual([
    expect.stringContaining('src/biling/** under categories.billing'),
  ]);
});

it.each([
  ['.permit/Policy.yml', 'Rename it to .permit/policy.yml'],
  ['.permit/policy.yaml', 'matches no file'],
])('verify and doctor say what is wrong with %s', async (path, said) => {
  const repo = makeRepo({
    [path]: 'categories: { billing: { paths: [src/biling/**] } }\n',
    'src/billing/pay.py': 'a = 1\n',
  });
  for (const command of ['verify', 'doctor']) {
    const { stdout, stderr } = await permit([command], { cwd: repo.dir });
    expect(stdout + stderr).toContain(said);
  }
});
