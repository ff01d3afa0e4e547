import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { dashboard } from '../../src/features/dashboard/build.ts';
import { replay } from '../../src/features/replay/run.ts';
import { openReplaySite } from '../../src/features/replay/site.ts';
import { stagedLedger } from '../features/dashboard/staged.ts';
import { historyOf } from '../features/replay/history.ts';
import { bareRepo, buildLedger, entries, policyFile } from '../kit/ledger.ts';
import { tempDir } from '../kit/repo.ts';
import { launchChromium } from './chromium.ts';

const MARKUP = `"'><img src=x onerror=alert(1)><script>alert(2)</script><a href="javascript:alert(3)">`;
const SCRIPT_URL = ' JavaScript:alert(4)';
const [DESKTOP, PHONE] = [
  { width: 1280, height: 800 },
  { width: 320, height: 640 },
];

const root = tempDir();
const rootUrl = pathToFileURL(root).href;
/** Requests that leave the site, dialogs, and what the console reports, such as a load that the page's policy refused. */
const surprises: string[] = [];
let browser: Browser;
let page: Page;

/** Markup in every field that holds outside text, and a script in every address. */
async function markupLedger() {
  const about = { title: MARKUP + 'W'.repeat(150), url: SCRIPT_URL, agent: MARKUP };
  const evidence = [
    { message: MARKUP, file: MARKUP, url: SCRIPT_URL },
    { message: 'data', url: 'data:text/html,x' },
  ];
  const findings = {
    ...about,
    categories: [MARKUP],
    reasons: [{ code: 'guard', message: MARKUP }],
    claims: [{ claim: MARKUP, argument: MARKUP, verdict: 'unverifiable' as const, reason: MARKUP, evidence }],
    guards: [{ guard: 'tests_weakened' as const, reason: MARKUP, file: MARKUP }],
  };
  const [person, site] = [
    { id: 7, username: MARKUP },
    { environment: MARKUP, url: SCRIPT_URL },
  ];
  const { gitDir } = await buildLedger([
    entries.verification(1, findings),
    entries.approval(1, { approver: person }),
    entries.merge(1, { ...about, approvals: [1], promoteAfter: 1 }),
    entries.verification(2, { ...findings, decision: 'needs_approval' }),
    entries.deployment(1, { ...site, merges: [2] }),
    entries.incident(1, { ...site, seen: MARKUP, issue: { iid: 1, url: SCRIPT_URL } }),
    entries.freeze(1, { by: person, reason: MARKUP }),
  ]);
  return { repo: gitDir, policy: policyFile({ mode: 'observe' }) };
}

/** Every change rewrites the one before it, and calls itself a fix. */
function markupHistory() {
  const fix = (_: unknown, at: number) => ({
    files: { 'src/a.py': `a = ${at}\n` },
    message: `Fix ${MARKUP}`,
    day: 20 * at,
  });
  return historyOf(Array.from({ length: 16 }, fix));
}

beforeAll(async () => {
  const launching = launchChromium();
  const empty = { repo: bareRepo().gitDir, policy: policyFile() };
  for (const [name, source] of Object.entries({ staged: await stagedLedger(), markup: await markupLedger(), empty }))
    expect(await dashboard({ ...source, out: join(root, name) })).toMatchObject({ problems: [] });
  await (await openReplaySite(join(root, 'replay'))).write(await replay({ repo: markupHistory().repo }));
  browser = await launching;
  page = await browser.newPage({ offline: true });
  page.on('request', (request) => request.url().startsWith(rootUrl) || surprises.push(request.url()));
  page.on('console', (message) => surprises.push(message.text()));
  page.on('dialog', (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
});
afterEach(() => expect(surprises.splice(0)).toEqual([]));
afterAll(() => browser?.close());

async function visit(name: string, viewport = DESKTOP, colorScheme: 'light' | 'dark' = 'light') {
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme });
  await page.goto(`${rootUrl}/${name}.html`);
}

async function violations() {
  await page.evaluate(`for (const details of document.querySelectorAll('details')) details.open = true; ${axe.source}`);
  const results = await page.evaluate<axe.AxeResults>("axe.run({ preload: false, resultTypes: ['violations'] })");
  expect(results.passes.map(({ id }) => id)).toContain('color-contrast');
  return results.violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0]?.html}`);
}

it.each([
  ['staged/index', 'light', DESKTOP],
  ['staged/index', 'dark', PHONE],
  ['staged/merge-requests-2', 'dark', DESKTOP],
  ['staged/agent-web-agent', 'light', PHONE],
  ['markup/merge-requests', 'dark', PHONE],
  ['markup/index', 'light', PHONE],
  ['markup/index', 'dark', DESKTOP],
  ['markup/merge-requests-1', 'light', PHONE],
  ['empty/index', 'light', PHONE],
  ['replay/index', 'light', PHONE],
  ['replay/index', 'dark', DESKTOP],
] as const)('%s, %s, %j: no axe violation, and nothing runs off the side', async (name, scheme, viewport) => {
  await visit(name, viewport, scheme);
  expect(await violations()).toEqual([]);
  const overflowing = `[...document.querySelectorAll('html, .card')].filter((box) => box.scrollWidth > box.clientWidth + 1)`;
  expect(await page.evaluate(`${overflowing}.map((box) => box.id || box.tagName)`)).toEqual([]);
  const background = await page.evaluate<string>('getComputedStyle(document.body).backgroundColor');
  expect(Number(/\d+/.exec(background)) < 128 ? 'dark' : 'light').toBe(scheme);
});

it('answers who may do what, and what waits, on the first screen', async () => {
  await visit('staged/index');
  for (const id of ['#waiting .rows:not(.brief)', '#agents table']) {
    const { y, height } = (await page.locator(id).boundingBox())!;
    expect(y + height).toBeLessThan(DESKTOP.height);
  }
  expect(await page.locator('#waiting .rows:not(.brief) .title').count()).toBe(4);
  expect(await page.locator('.track').first().innerText()).toMatch(
    /backend\s+Hands-off\s+below 15.4%\s+0 of 18 failed/,
  );
});

it('works by keyboard alone', async () => {
  await visit('staged/index');
  const focused = page.locator(':focus');
  const tabTo = async (text: string) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press('Tab');
      expect(await page.evaluate('getComputedStyle(document.activeElement).outlineStyle')).toBe('solid');
      if ((await focused.textContent())?.includes(text)) return page.keyboard.press('Enter');
    }
    throw new Error(`Tab does not reach ${text}`);
  };
  await tabTo('Skip to the content');
  expect(await focused.getAttribute('id')).toBe('main');
  await tabTo('with no record yet');
  expect(await page.locator('details[open]').innerText()).toContain('Ceiling supervised');

  await visit('staged/index');
  await tabTo('Evidence for !151');
  await page.waitForURL(/#mr-151$/);
  expect(await page.locator(':target').innerText()).toContain('test/checkout.test.ts:48');
  await tabTo('signed record of !151');
  expect(await page.locator(':target details[open]').count()).toBe(1);
});

it.each(['index', 'merge-requests', 'merge-requests-1'])(
  'keeps markup and script addresses as text in %s',
  async (name) => {
    await visit(`markup/${name}`);
    expect(await page.locator('main').innerText()).toContain(MARKUP);
    expect(await page.locator('main script, main img, [onerror]').count()).toBe(0);
    const links = await page.evaluate<string[]>('[...document.links].map(({ href }) => href)');
    expect(links.filter((href) => !href.startsWith(rootUrl))).toEqual([]);
  },
);
