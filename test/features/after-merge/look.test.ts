import { afterAll, expect, it } from 'vitest';
import { AfterMerge } from '../../../src/core/policy/after-merge.ts';
import { isDeploying } from '../../../src/features/after-merge/deploying.ts';
import { lookAt } from '../../../src/features/after-merge/gather/production.ts';
import { fakeSha } from '../../kit/ledger.ts';
import { type Answer, startProduction } from '../../kit/production.ts';

const [live, older] = [fakeSha('live'), fakeSha('older')];
const [site, elsewhere] = [await startProduction(), await startProduction()];
afterAll(() => {
  site.close();
  elsewhere.close();
});

function look(settings: object, answer: Answer) {
  site.answerWith(answer);
  const { production } = AfterMerge.parse({ production: { url: site.url, ...settings } });
  return lookAt(production!, async (ids) => [live, older].filter((commit) => ids.some((id) => commit.startsWith(id))));
}
const text =
  (body: string): Answer =>
  (response) =>
    response.end(body);
const redirect =
  (location: string): Answer =>
  (response, path) =>
    path === '/v2' ? response.end(live) : response.writeHead(302, { location }).end();

it.each<[string, object, Answer]>([
  ['plain text', {}, text(`${live}\r\n`)],
  ['a short id in capitals', {}, text(`Build ${live.slice(0, 7).toUpperCase()}`)],
  ['the output of git describe', {}, text(`v1.4.0-3-g${live.slice(0, 9)}`)],
  ['a JSON field, after a BOM', { commitField: 'a.b' }, text(`\uFEFF{"was":"${older}","a":{"b":"${live}"}}`)],
  ['a JSON key with dots', { commitField: 'git.commit.id' }, text(`{"git":{"commit.id":"${live}"}}`)],
  ['a header', { commitHeader: 'X-Commit' }, (response) => response.setHeader('x-commit', live).end(older)],
  ['a redirect on the same host', {}, redirect('/v2')],
])('finds the commit in %s', async (_, settings, answer) => {
  expect(await look(settings, answer)).toEqual({ at: expect.any(String), commit: live, seen: expect.any(String) });
});

it.each<[string, string, object, Answer]>([
  ['bad_status', 'HTTP 500', {}, (response) => response.writeHead(500).end(live)],
  ['bad_status', 'in a circle', {}, redirect('/version')],
  ['no_answer', 'no answer in 0.05 s', { requestTimeout: '0.05s' }, () => {}],
  ['no_commit', 'no commit in the JSON field commit', { commitField: 'commit' }, text(`<html>${live}`)],
  ['no_commit', 'several commits', {}, text(`${live} ${older}`)],
  ['no_commit', 'more than 4 MB', {}, text(live.padEnd(5 << 20))],
  ['wrong_commit', 'commit abcdef0, which', {}, text('abcdef0123456789')],
])('sees %s: %s', async (symptom, seen, settings, answer) => {
  expect(await look(settings, answer)).toEqual({
    at: expect.any(String),
    symptom,
    seen: expect.stringContaining(seen),
  });
});

it('follows no redirect to another host', async () => {
  elsewhere.serve(live);
  expect(await look({}, redirect(elsewhere.url.replace('127.0.0.1', 'localhost')))).toMatchObject({
    symptom: 'bad_status',
  });
  expect(elsewhere.requests).toEqual([]);
});

it.each([
  { minutesSincePushes: [], deploying: false },
  { minutesSincePushes: [5], deploying: true },
  { minutesSincePushes: [25], deploying: false },
  { minutesSincePushes: [5, 25], deploying: false },
  { minutesSincePushes: [5, 45], deploying: true },
])('pushes $minutesSincePushes minutes ago, with 20 allowed: deploying $deploying', (row) => {
  expect(isDeploying(row.minutesSincePushes, 20)).toBe(row.deploying);
});
