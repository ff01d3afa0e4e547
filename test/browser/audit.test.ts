import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { dashboard } from '../../src/features/dashboard/build.ts';
import { permit } from '../kit/cli.ts';
import { startExecutorWorld } from '../kit/executor.ts';
import { tempDir } from '../kit/repo.ts';
import { BASE_TESTS, failing, testJob } from '../kit/scenario.ts';
import { launchChromium } from './chromium.ts';

// The questions that an auditor brings, on a ledger that the executor wrote. Each test goes on from the one before.
const world = await startExecutorWorld({ policy: { promotion: { cleanMerges: 1 } }, quickFetch: true });
const out = tempDir();
let browser: Browser;
let page: Page;

beforeAll(async () => {
  browser = await launchChromium();
  page = await browser.newPage({ offline: true });
});
afterAll(() => Promise.all([browser?.close(), world.close()]));

async function openDashboard() {
  const { index } = await dashboard({ url: world.projectUrl, env: world.executorEnv, out });
  await page.goto(pathToFileURL(index).href);
}

const listed = async () => (await page.locator('.listed > li:visible .number').allInnerTexts()).sort();
const numbers = (...requests) => requests.map(({ iid }) => `!${iid}`).sort();
const figure = (name: string) => page.locator('#figures > div', { hasText: name }).locator('b a');
const waiting = ({ iid }) => page.locator('#waiting li', { hasText: `!${iid} ` });

async function mergeApproved() {
  const mr = await world.greenMr();
  await mr.approve();
  await world.sweep();
  return mr;
}

it('shows the reasons that hold now, all of them, and keeps a place in the line', async () => {
  const first = await world.greenMr();
  await first.push({ 'src/help.py': 'help = 1\n' }, { by: 'maintainer' });
  await first.runPipeline({ jobs: [testJob()] });
  const blocked = await world.greenMr({ by: 'otherAgent', claims: ['only_touches: docs/**', 'no_new_dependencies'] });
  const second = await world.greenMr({ by: 'otherAgent' });
  await mergeApproved();
  await openDashboard();
  expect(await waiting(first).locator('.reason').allInnerTexts()).toEqual([
    'maintainer pushed to it too',
    'agent is supervised for backend',
  ]);
  expect(await waiting(blocked).innerText()).toMatch(/Blocked\s+only_touches: docs\/\*\* is contradicted\s+other/);

  await first.push({ 'src/more.py': 'more = 1\n' });
  await first.runPipeline({ jobs: [testJob()] });
  await world.sweep();
  await openDashboard();
  expect(await page.locator('#waiting .number').allInnerTexts()).toEqual(
    [first, second, blocked].map(({ iid }) => `!${iid}`),
  );
});

it('lists what merged with no approval, as long as its figure, and apart what merged past the gate', async () => {
  const [, blocked, unapproved] = world.project.mergeRequests;
  await mergeApproved();
  const alone = [await world.greenMr(), await world.greenMr(), await world.greenMr()];
  await world.sweep();
  expect(alone.map(({ merged }) => merged)).toEqual([true, true, true]);
  const pastGate = [
    await world.greenMr({ by: 'otherAgent' }),
    await world.greenMr({ by: 'otherAgent', claims: ['only_touches: docs/**'] }),
  ];
  await world.sweep();
  for (const mr of pastGate) await mr.mergeByHand();
  const reviewed = await world.greenMr({ files: { 'docs/a.md': 'A\n' } });
  await reviewed.approve();
  world.runAfterMerges([testJob([failing(BASE_TESTS[0])])]);
  await world.sweep();
  await world.revert(alone[0]);
  await world.sweep();

  await openDashboard();
  expect(await page.locator('#outcomes tbody').innerText()).toMatch(
    /Reverted\s+1 of 3\s+95% interval: 0.8% to 90.6%\s+0 of 3.*went red\s+0 of 3.*\s1 of 3/s,
  );
  expect(await figure('Approvals avoided').innerText()).toBe('3');
  await figure('Approvals avoided').click();
  await expect.poll(listed).toEqual(numbers(...alone));

  await page.getByLabel('Outcome').selectOption('Merged past the gate');
  expect(await listed()).toEqual(numbers(...pastGate));
  expect(await page.locator('.listed > li:visible', { hasText: 'Was blocked' }).count()).toBe(1);
  await page.getByLabel('Outcome').selectOption('Any');
  await page.getByLabel('Agent').selectOption('other');
  await page.reload();
  expect(await listed()).toEqual(numbers(blocked, unapproved, ...pastGate));
  await page.getByLabel('Category').selectOption('docs');
  expect(await listed()).toEqual([]);
});

it('links every figure to as many rows, and evidence to the diff', async () => {
  await openDashboard();
  const links = await page
    .locator('a[href^="merge-requests.html?"]')
    .evaluateAll((all: any[]) => [...new Map(all.map(({ href, text }) => [href, Number.parseInt(text, 10)]))]);
  expect(links.length).toBeGreaterThan(15);
  for (const [href, size] of links) {
    await page.goto(href);
    expect([href, (await listed()).length]).toEqual([href, size]);
  }
  await openDashboard();
  await waiting(world.project.mergeRequests[1]).getByText('Evidence').click();
  expect(await page.locator(':target .findings a').first().getAttribute('href')).toMatch(/\/diffs#[0-9a-f]{40}$/);
});

it('says who gave an order and why, and its chart agrees with its table under a lower ceiling', async () => {
  const order = async (...args: string[]) => {
    await permit([...args, '--project', world.projectUrl], { env: world.env('maintainer') });
    await world.sweep();
  };
  await order('revoke', 'agent', '--category', 'docs', '--reason', 'Wrong prices');
  const { seq } = (await world.records()).find(({ type }) => type === 'revert')!;
  await order('pardon', '--record', `${seq}`, '--reason', 'The plan changed');
  await world.setPolicy({ categories: { backend: { ceiling: 'supervised' } } });

  await openDashboard();
  await page.locator('#agents').getByRole('link', { name: 'agent', exact: true }).click();
  expect(await page.locator('#moves').innerText()).toMatch(
    /a revert, after a pardon by maintainer \(“The plan changed”\).*docs to assisted, after an order by maintainer \(“Wrong prices”\)/s,
  );
  const lane = page.locator('.lane', { hasText: 'backend' }).getByRole('img').first();
  expect(await lane.getAttribute('aria-label')).toMatch(/Hands-off, then Supervised$/);
  expect(await page.locator('.track', { hasText: 'backend' }).locator('.level').innerText()).toBe('Supervised');
  expect(await page.locator('.dates').innerText()).toMatch(/\d+ \w{3} \d{4}/);

  await page.setViewportSize({ width: 320, height: 640 });
  const label = 'getComputedStyle(document.querySelector(".track [data-label]"), "::before").content';
  expect(await page.evaluate(label)).toContain('95% bound');
});

it('lists a blocked request that was pushed to and merged before the executor looked, and not one that was closed', async () => {
  const blocked = { by: 'otherAgent', claims: ['only_touches: docs/**'] };
  const [slipped, closed] = [await world.greenMr(blocked), await world.greenMr(blocked)];
  await world.sweep();
  await slipped.push({ 'src/late.py': 'late = 1\n' });
  await slipped.mergeByHand();
  await closed.close();
  await world.sweep();

  await openDashboard();
  await figure('Merged past the gate').click();
  await expect.poll(listed).toContain(`!${slipped.iid}`);
  expect(await listed()).not.toContain(`!${closed.iid}`);
  await page.locator('.listed a', { hasText: `!${slipped.iid} ` }).click();
  expect(await page.locator(':target').innerText()).toMatch(
    /Was blocked.*Merged by maintainer at \w+, which was not verified/s,
  );
});

it('lists a request that was opened and merged between two sweeps', async () => {
  const hurried = await world.greenMr({ by: 'otherAgent' });
  await hurried.mergeByHand();
  await world.sweep();

  await openDashboard();
  await figure('Merged past the gate').click();
  await page.locator('.listed a', { hasText: `!${hurried.iid} ` }).click();
  expect(await page.locator(':target').innerText()).toMatch(
    /Merged by maintainer at \w+, between two sweeps.*never verified/s,
  );
});
