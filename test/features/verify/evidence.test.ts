import { expect, it } from 'vitest';
import { replay } from '../../../src/features/replay/run.ts';
import { verifyLocal } from '../../../src/features/verify/local.ts';
import { makeRepo } from '../../kit/repo.ts';
import { testJob } from '../../kit/scenario.ts';
import { sharedWorld } from './kit.ts';

const PIPELINE = {
  '.gitlab-ci.yml': 'include:\n  - local: e2e/pipeline.yml\n',
  'e2e/pipeline.yml': 'test:\n  script: [python scripts/run_tests.py, node src/cart.js]\n',
  'scripts/run_tests.py': 'sys.exit(pytest.main())\n',
};
const SWALLOWED = { 'scripts/run_tests.py': 'pytest.main()\n' };
const { world, check, open, checkJobs } = sharedWorld();

it.each([
  [{ 'e2e/pipeline.yml': 'test:\n  script: "true"\n' }, 'contradicted', 'ci', 1],
  [SWALLOWED, 'unverifiable', 'backend', 1],
  [{ 'src/cart.js': 'changed' }, 'verified', 'backend', 0],
])('no_ci_change in a local repository (%#)', async (files, verdict, category, guards) => {
  const repo = makeRepo(PIPELINE);
  repo.branch();
  repo.commit(files, 'Change');
  expect(await verifyLocal({ repo: repo.dir, claims: '## Claims\n\n- no_ci_change\n' })).toMatchObject({
    claims: [{ verdict }],
    categories: [category],
    guards: { length: guards },
  });
});

it('a replay follows the pipeline as it changes', async () => {
  const repo = makeRepo({ 'scripts/run_tests.py': 'a\n' });
  repo.commit({ 'scripts/run_tests.py': 'sys.exit(pytest.main())\n' }, 'Before it is run');
  repo.commit(PIPELINE, 'Run it');
  repo.commit(SWALLOWED, 'While it is run');
  repo.commit({ 'e2e/pipeline.yml': 'test:\n  script: pytest\n' }, 'Stop running it');
  repo.commit({ 'scripts/run_tests.py': 'b\n' }, 'Afterwards');
  const { changes } = await replay({ repo: repo.dir });
  expect(changes.slice(1).map(({ guards }) => guards.length > 0)).toEqual([false, true, true, true, false]);
});

it.each(['success', 'failed'])(
  'a secret is a guard with no claim about it, when its job ends in %s',
  async (status) => {
    const secret = {
      name: 'Key',
      severity: 'Critical',
      raw_source_code_extract: 'hunter2',
      location: { file: 'src/cart.js' },
    };
    const scan = (...vulnerabilities): any => {
      const text = JSON.stringify({ version: '15.0.7', scan: { type: 'secret_detection' }, vulnerabilities });
      const reports = { secret_detection: text };
      return { name: 'secret_detection', status, allowFailure: true, reports, paths: { 'gl.json': text } };
    };
    const verification = await checkJobs(['tests_pass'], [testJob(), scan(secret)]);
    expect(verification.fired).toEqual(['new_secret']);
    expect(JSON.stringify(verification)).not.toContain('hunter2');
    expect((await checkJobs(['tests_pass'], [testJob(), scan()])).fired).toEqual([]);
  },
);

// It moves the default branch, so it comes last.
it('a file that the default branch has since included calls a person, and accuses nobody', async () => {
  const mr = await open(['no_ci_change']);
  await mr.push({ 'e2e/pipeline.yml': 'test:\n  script: "true"\n' });
  expect(await check(mr)).toMatchObject({ results: ['verified'], fired: [] });
  await world.commit({ '.gitlab-ci.yml': PIPELINE['.gitlab-ci.yml'] });
  expect(await check(mr)).toMatchObject({ results: ['unverifiable'], fired: ['evidence_changed'] });
});
