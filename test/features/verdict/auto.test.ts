import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { VerifierSettings } from '../../../src/core/verifiers.ts';
import { measureAutoShard, planAuto, type VerdictAutoOptions } from '../../../src/features/verdict/auto.ts';
import { chooseVerifiers, type RequestHints } from '../../../src/features/verdict/choose.ts';
import { planRecheck } from '../../../src/features/verdict/recheck.ts';
import { permit, ROOT } from '../../kit/cli.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { contract, FLAKY, FLAKY_SETTINGS, policyWith, SHOP, STEADY } from '../../verifiers/shop.ts';

const claims = (...items: string[]) => ({ description: `## Claims\n${items.map((item) => `- ${item}\n`).join('')}` });
const template = parseAllDocuments(readFileSync(join(ROOT, 'templates/verify.yml'), 'utf8'))[1]!.toJS();

function startsJob(job: string, { labels = [], branch = '', description = '' }: RequestHints) {
  const values = { LABELS: labels.join(), SOURCE_BRANCH_NAME: branch, DESCRIPTION: description };
  const conditions = template[job].rules.map((rule: { if: string }) => rule.if).join(' || ');
  const matches = [...conditions.matchAll(/\$CI_MERGE_REQUEST_(\w+) =~ \/(.*?)\/i/g)];
  return matches.some(([, name, pattern]) => new RegExp(pattern, 'i').test(values[name as keyof typeof values]));
}

const chosen = (hints: RequestHints, settings = {}) =>
  chooseVerifiers(hints, VerifierSettings.parse(settings)).map(({ verifier }) => verifier);

it.each<[RequestHints, string[]]>([
  [{ labels: ['bug', 'Verdict::Flaky', 'verdict: api'] }, ['api', 'flaky']],
  [{ labels: ['flaky', 'verdict:unknown'] }, []],
  [{ labels: ['verdict:none'], branch: 'docs/flaky-tests' }, []],
  [{ labels: ['verdict:perf'], branch: 'api/faster' }, ['perf']],
  [{ labels: ['verdict:none'], ...claims('flaky_fixed') }, ['flaky']],
  [claims('Upgrade safe', 'no\\_perf\\_regression', 'flaky - fixed'), ['upgrade', 'flaky', 'perf']],
  [claims('translations_valid', 'no_api_change', '[ ] flaky_fixed'), []],
  ...['fix/flaky-login', '12-deflake_cart', 'FLAKE/cart'].map((branch) => [{ branch }, ['flaky']]),
  ...['renovate/express-5.x', 'dependabot/npm/lib', 'bump-zod', 'deps/all', 'upgrade'].map((branch) => [
    { branch },
    ['upgrade'],
  ]),
  ...['i18n/de', 'l10n_main', 'add-translations'].map((branch) => [{ branch }, ['i18n']]),
  ...['api/orders', 'update-openapi', 'swagger'].map((branch) => [{ branch }, ['api']]),
  [{ branch: 'perf/cache' }, ['perf']],
  ...['snowflake-export', 'perfect-match', 'rapid', 'call-the-api', 'bumper'].map((branch) => [{ branch }, []]),
] as never)('%j calls for %j', (hints, expected) => {
  expect(chosen(hints)).toEqual(expected);
  if (expected.length > 0) expect(startsJob('verdict-gate:verify', hints)).toBe(true);
  if (expected.includes('flaky')) expect(startsJob('verdict-gate:measure', hints)).toBe(true);
});

it('runs api for its claims, and after those that run no code, where the policy has requests to replay', () => {
  const hints = claims('no_breaking_api_change', 'upgrade_safe');
  expect(chosen(hints, { api: { start: 'npm start', requests: 'api.http' } })).toEqual(['upgrade', 'api']);
  expect(startsJob('verdict-gate:verify', claims('no_breaking_api_change'))).toBe(true);
});

it('prints the packages that the chosen verifiers need', async () => {
  const { dir } = makeRepo();
  const needed = async (always: string) =>
    (await permit(['verdict', 'auto', '--repo', dir, '--always', always, '--packages'])).stdout.trim();
  expect(await needed('flaky,api')).toBe('');
  expect(await needed('upgrade,a11y')).toMatch(
    /^typescript@[\d.]+ axe-core@[\d.]+ playwright-core@[\d.]+ sirv@[\d.]+$/,
  );
});

async function run(options: VerdictAutoOptions) {
  const verdicts = [];
  for (const planned of await planAuto(options)) verdicts.push((await planned.run({}))?.verdict);
  return verdicts;
}

describe('with nothing to judge', () => {
  const labels = ['api', 'i18n', 'upgrade', 'perf'].map((name) => `verdict:${name}`);
  const [bare, shop] = [makeRepo(), makeRepo(SHOP)];

  it('is UNSURE where the project has no such subject, and a vacuous PASS where the change leaves it alone', async () => {
    const vacuous = (...outcomes: string[]) => outcomes.map((outcome) => ({ outcome, vacuous: true }));
    expect(await run({ repo: bare.dir, labels })).toMatchObject(vacuous('UNSURE', 'UNSURE', 'UNSURE', 'UNSURE'));
    expect(await run({ repo: shop.dir, labels })).toMatchObject(vacuous('PASS', 'PASS', 'PASS', 'UNSURE'));
  });

  it('gives no verdict that nobody asked for', async () => {
    expect(await run({ repo: bare.dir, always: ['api'], branch: 'flaky' })).toEqual([undefined, undefined]);
    expect(await planRecheck({ repo: bare.dir })).toEqual([]);
  });
});

describe('a change', () => {
  const repo = makeRepo({ ...SHOP, 'cart.sh': FLAKY });
  repo.branch('fix/flaky-cart');
  repo.commit({
    'cart.sh': STEADY,
    'openapi.yml': contract('/cart'),
    'locales/de.json': '{',
    '.permit/policy.yml': policyWith({ api: { ignore: ['**'] } }),
  });
  repo.git('switch', 'main');
  repo.commit({
    '.permit/policy.yml': policyWith({ flaky: { ...FLAKY_SETTINGS, command: undefined, quarantined: ['sh cart.sh'] } }),
  });
  repo.git('switch', 'fix/flaky-cart');

  it("is judged by the default branch's newest policy, to the end, with the worst exit code", async () => {
    const outDir = join(tempDir(), 'verdicts');
    const env = {
      CI_MERGE_REQUEST_LABELS: undefined,
      CI_MERGE_REQUEST_DESCRIPTION: undefined,
      CI_COMMIT_REF_NAME: undefined,
    };
    const args = ['verdict', 'auto', '--always', 'i18n, API', '--json', '--out-dir', outDir];
    const { code, json } = await permit(args, { cwd: repo.dir, env });
    expect(json().verdicts).toMatchObject([
      { outcome: 'FAIL' },
      { outcome: 'BROKEN' },
      { verifier: 'flaky', outcome: 'PASS' },
    ]);
    expect(JSON.parse(readFileSync(join(outDir, 'flaky.json'), 'utf8'))).toEqual(json().verdicts[2]);
    expect(code).toBe(2);
  });

  it('is BROKEN until every share of the runs is there', async () => {
    const options = { repo: repo.dir, counts: join(tempDir(), 'counts') };
    expect(await run(options)).toMatchObject([{ outcome: 'BROKEN', detail: expect.stringContaining('No job left') }]);
    await measureAutoShard({ ...options, shard: '1/2' });
    expect(await run(options)).toMatchObject([{ outcome: 'BROKEN', detail: expect.stringContaining('shard 2 of 2') }]);
    await measureAutoShard({ ...options, shard: '2/2' });
    expect(await run(options)).toMatchObject([{ outcome: 'PASS' }]);
  });
});
