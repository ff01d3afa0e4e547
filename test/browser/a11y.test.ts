import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { dashboard } from '../../src/features/dashboard/build.ts';
import { stagedLedger } from '../features/dashboard/staged.ts';
import { lastVerdict, permit } from '../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../kit/repo.ts';
import { policyWith } from '../verifiers/shop.ts';

/** Each load has new ids and times, a new order for three old violations, and a text that fades in. */
const SERVER = `
const { randomUUID: id } = require('node:crypto');
const old = () => [
  '<img id="i' + id() + '" src="/logo.png?v=' + id() + '">',
  '<p style="color:#bbb">Updated ' + new Date().toISOString() + '</p>',
  '<button class="close" data-key="' + id() + '"></button>',
].sort(() => Math.random() - 0.5).join('');
const style = '<style>@keyframes in { from { opacity: 0 } } h1 { animation: in 20s }</style>';
require('node:http').createServer((request, response) => {
  const page = require('node:fs').readFileSync('page.html', 'utf8').replace('{old}', old).replace('</title>', '$&' + style);
  response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' }).end(page);
}).listen(process.env.PORT);
`;
const pageWith = (more = '') =>
  `<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>${more}<div>{old}</div></main></html>`;

const repo = makeRepo({
  'server.cjs': SERVER,
  'page.html': pageWith(),
  '.permit/policy.yml': policyWith({ a11y: { start: 'node server.cjs' } }),
});

async function judged(files: Files, flags: string[] = [], env = {}) {
  repo.git('switch', '--detach', repo.base);
  repo.commit(files);
  const { code, stdout } = await permit(['verdict', 'a11y', '--base', 'main', ...flags], { cwd: repo.dir, env });
  return { code, ...lastVerdict(stdout) };
}

it('passes the dashboard, where the base has none', async () => {
  repo.git('switch', '--detach', repo.base);
  await dashboard({ ...(await stagedLedger()), out: join(repo.dir, 'public') });
  expect(await judged({}, ['--dir', 'public', '--page', '/', 'merge-requests-1.html'])).toMatchObject({
    code: 0,
    detail: 'No new violation on 2 pages.',
  });
});

const FAULTS = {
  'image-alt': '<img src="/hero.png" width="80" height="40">',
  'button-name': '<button id="buy"></button>',
  label: '<input name="email">',
  'select-name': '<select><option>EUR</option></select>',
  'aria-valid-attr-value': '<button aria-expanded="maybe">Menu</button>',
  'color-contrast': '<p style="color:#ccc">Terms apply</p>',
  'link-name': '<a href="/cart" style="display:block;height:30px"></a>',
  list: '<ul><div>Tea</div></ul>',
  'aria-hidden-focus': '<div aria-hidden="true"><a href="/help">Help</a></div>',
  'heading-order': '<h4>Offers</h4>',
};

it('finds each of ten planted faults, with a picture, and none of the old ones that they moved', async () => {
  const out = join(tempDir(), 'a11y.json');
  const { code, detail } = await judged({ 'page.html': pageWith(Object.values(FAULTS).join('')) }, ['--out', out]);
  expect([code, detail]).toEqual([2, expect.stringContaining('10 new violations on 1 page, beside 3 that the base')]);
  const { evidence } = JSON.parse(readFileSync(out, 'utf8'));
  expect(evidence.map(({ rule }) => rule).sort()).toEqual(Object.keys(FAULTS).sort());
  expect([evidence[0].impact, evidence.at(-1).impact]).toEqual(['critical', 'moderate']);
  for (const { page, rule, element, picture } of evidence) {
    expect([page, element]).toEqual(['/', expect.stringContaining(FAULTS[rule].replace(/>.*/, ''))]);
    expect(readFileSync(join(out, '..', picture)).toString('latin1', 1, 4)).toBe('PNG');
  }
});

it.each(Array.from({ length: Number(process.env.STEADY_RUNS ?? 1) }, (_, run) => run + 1))(
  'finds nothing on an unchanged page, run %i',
  async () => expect(await judged({ 'README.md': '# Shop\n' })).toMatchObject({ code: 0, evidence: [] }),
);

it('reaches no other address, and gives up on a page that hangs with no process left', async () => {
  const asked: unknown[] = [];
  const other = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close());
  const url = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;
  const page = pageWith(`<script src="${url}/a.js"></script><script>for (;;);</script>`);
  // The browser's profile and the checkouts are made there, so each process names it.
  const TMPDIR = tempDir();
  const flags = ['--timeout', '8', '--start', 'node "$PWD/server.cjs"'];
  const { code, detail } = await judged({ 'page.html': page }, flags, { TMPDIR });
  expect([code, detail]).toEqual([5, expect.stringContaining('The page / was not checked within 8 s on head')]);
  const commandLines = () => execFileSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8' }).split('\n');
  await expect.poll(() => commandLines().filter((line) => line.includes(TMPDIR))).toEqual([]);
  await fetch(`${url}/control`);
  expect(asked).toEqual(['/control']);
});

it('is BROKEN with no browser, and says how to install one', async () => {
  const { code, detail } = await judged({}, [], { CHROME_BIN: join(tempDir(), 'none') });
  expect([code, detail]).toEqual([5, expect.stringContaining('apt-get install chromium')]);
});
