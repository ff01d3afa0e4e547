import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { historyOf, policyWith } from './history.ts';

const code = (name: string, value = 1) => ({ [`src/${name}.py`]: `value = ${value}\n` });
const { repo } = historyOf([
  { files: code('a') },
  { files: code('b') },
  { files: code('c'), message: 'Add <script>alert(1)</script>' },
  { files: code('c', 2), message: 'Fix the value' },
  { files: code('d'), day: 100 },
]);
const policy = policyWith({ promotion: { cleanMerges: 1 } });
const replayInto = (dir: string) => permit(['replay', '--repo', repo, '--policy', policy, '--html', dir, '--json']);

it('writes a page with the trade, the obstacles and the later fixes, and keeps titles as text', async () => {
  const dir = join(tempDir(), 'new');
  expect((await replayInto(dir)).json()).toMatchObject({ approvalsSaved: 3 });
  const html = readFileSync(join(dir, 'index.html'), 'utf8');
  expect(html.replace(/<[^>]+>/g, ' ').replace(/ +/g, ' ')).toMatch(
    /Up to 3 of 5 changes.*of those alone .*?; of code, 50\.0% .* 0\.4 Policy 60% 60% 50\.0% 1 of 2 0\.0% 0 of 2 .*level was not earned yet 2 .* 1 would have merged alone Add &lt;script.*: Fix the value/,
  );
  expect(html).not.toContain('<script');
});

it('leaves a page that it did not write', async () => {
  const dir = tempDir({ 'index.html': 'Mine' });
  expect(await replayInto(dir)).toMatchObject({ code: 1, stderr: expect.stringContaining('another --html') });
  expect(readFileSync(join(dir, 'index.html'), 'utf8')).toBe('Mine');
});
