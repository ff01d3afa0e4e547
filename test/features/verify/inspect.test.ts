import { join } from 'node:path';
import { expect, it } from 'vitest';
import { inspect } from '../../../src/features/verify/inspect/inspect.ts';
import { renderInspection } from '../../../src/features/verify/inspect/render.ts';
import { permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';

it.each([
  [
    'junit.xml',
    '<testsuite><testcase/><error/></testsuite>',
    'JUnit report: 1 test\n  1 passed, 0 failed, 0 errored, 0 skipped\n  1 error outside any test: the run did not pass.',
  ],
  ['junit.xml', '<testsuites/>', 'JUnit report: 0 tests\n  No test ran, so this is no evidence of a pass.'],
  [
    'lcov.info',
    'SF:a\nDA:1,1\nDA:2,0\nend_of_record',
    'LCOV report: 50.00% of lines covered\n  1 of 2 lines in 1 file',
  ],
  [
    'lint.json',
    '{"version":"2.1.0","runs":[]}',
    'SARIF log: 0 findings\n  It holds no run, so this is no evidence of a clean result.',
  ],
  [
    'requirements/base.txt',
    'flask==3\n-e .',
    'requirements/base.txt (python manifest): 1 third-party package\n  flask ==3\n  Local: .',
  ],
  [
    'package.json',
    '{"dependencies":{"a\\u001b[2J":"1"}}',
    'package.json (npm manifest): 1 third-party package\n  a\uFFFD[2J 1',
  ],
])('describes %s holding %j', async (name, text, expected) => {
  expect(renderInspection(await inspect({ file: join(tempDir({ [name]: text }), name) }))).toBe(expected);
});

it('prints JSON for a manifest saved under another name', async () => {
  const cwd = tempDir({ saved: Buffer.from('\uFEFFFlask==3\r\n', 'utf16le') });
  const { code, json } = await permit(['inspect', 'saved', '--as', 'requirements.txt', '--json'], { cwd });
  expect(code).toBe(0);
  expect(json()).toMatchObject({ schema: 'permit-inspection/1', as: 'requirements.txt', names: ['flask'] });
});

it.each([
  ['cut.xml', 5, 'cut.xml: The XML is cut off.'],
  ['notes.txt', 5, '--as package.json'],
  ['missing.xml', 1, 'no such file'],
])('%s exits %i', async (name, code, cause) => {
  const cwd = tempDir({ 'cut.xml': '<testsuite>', 'notes.txt': 'words' });
  expect(await permit(['inspect', name], { cwd })).toMatchObject({
    code,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
