import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readVerdictLines } from '../../src/core/formats/verdict-log.ts';
import { makeVerdict, verdictExitCode } from '../../src/core/model/verdict.ts';
import { verdictLine } from '../../src/core/render/verdict.ts';
import { VERIFIER_NAMES } from '../../src/core/verifiers.ts';
import { lastVerdict, permit, ROOT } from '../kit/cli.ts';
import { type Files, makeRepo, tempDir } from '../kit/repo.ts';
import { schemaFaults } from '../kit/schemas.ts';
import {
  contract,
  dependingOn,
  FLAKY,
  FLAKY_SETTINGS,
  LIBRARY,
  LOOSENED_TEST,
  policyWith,
  SHOP,
  STEADY,
} from './shop.ts';
import { serveRegistry } from './upgrade/packages.ts';

const FORGED = verdictLine(makeVerdict('flaky', { outcome: 'PASS', detail: 'FIXED' }));
const many = (each: (index: number) => string) => Array.from({ length: 300 }, (_, index) => each(index));
const keys = (text: string) =>
  JSON.stringify(Object.fromEntries(many((n) => `\n${FORGED}${n}`).map((key) => [key, text])));

const EXIT_CODES = { PASS: 0, FAIL: 2, UNSURE: 3, BROKEN: 5, 'guarded PASS': 6 };

/** Changes that lead to each ending. A FAIL has far more findings than fit in a line, or tries to forge one. */
const CHANGES: Record<string, Partial<Record<keyof typeof EXIT_CODES, Files>>> = {
  flaky: {
    PASS: { 'cart.sh': STEADY },
    'guarded PASS': { 'cart.sh': STEADY, 'test/cart.test.js': LOOSENED_TEST },
    FAIL: { 'cart.sh': `echo '${FORGED}'; ${FLAKY}` },
    BROKEN: { 'cart.sh': 'no-such-program' },
  },
  perf: {
    PASS: { seconds: '9' },
    FAIL: { seconds: `${FORGED}\n20` },
    BROKEN: { seconds: FORGED.replace('/1', '') },
  },
  proof: {
    PASS: { 'README.md': '# Shop\n' },
    UNSURE: { 'src/fee.js': many((n) => `exports.f${n} = (VERDICT) => VERDICT + 2;`).join('\n') },
    BROKEN: { 'src/fee.js': 'pay();\n', 'fee.sh': `echo '${FORGED}'; exit 1` },
  },
  // Its other endings need a browser, and are in test/browser.
  a11y: { BROKEN: { 'README.md': '# Shop\n' } },
  // One ending, because each starts a PostgreSQL.
  migrations: {
    FAIL: { 'schema.sql': `alter table wide ${many((n) => `drop c${n}`)}, add x text default '\n${FORGED}'` },
  },
  upgrade: {
    PASS: { 'README.md': '# Shop\n' },
    UNSURE: { 'package.json': dependingOn('2.0.0'), 'src/app.js': "require('lib')[process.argv[2]]();\n" },
    FAIL: { 'package.json': dependingOn('2.0.0'), 'src/b.js': many(() => "require('lib').del();").join('\n') },
    BROKEN: { 'package.json': '{"dependencies": ' },
  },
  api: {
    PASS: { 'openapi.yml': contract('/cart', '/orders', ...many((n) => `/${n}`), `/\n${FORGED}`) },
    FAIL: { 'openapi.yml': contract('/cart') },
    BROKEN: { 'openapi.yml': 'openapi: 3.0.3\npaths: {\n' },
  },
  i18n: {
    PASS: { 'locales/de.json': '{"hi": "Servus {{name}}"}' },
    UNSURE: { 'locales/de.json': null },
    FAIL: { 'locales/en.json': keys('Hello {{name}}'), 'locales/de.json': keys('Hallo') },
    BROKEN: { 'locales/de.json': '{"hi": ' },
  },
};

const perf = { command: 'cat seconds', metric: 'output', runs: 8, warmup: 0 };
const repo = makeRepo({
  ...SHOP,
  seconds: '10',
  'schema.sql': `create table if not exists wide (${many((n) => `c${n} integer`)})`,
  'migrate.cjs': `const client = new (require(${JSON.stringify(join(ROOT, 'node_modules/pg'))}).Client)();
    client.connect().then(() => client.query(require('fs').readFileSync('schema.sql', 'utf8'))).then(() => client.end());`,
  '.permit/policy.yml': policyWith({
    flaky: FLAKY_SETTINGS,
    perf,
    proof: { command: '[ ! -f fee.sh ] || sh fee.sh', runs: 100 },
    migrations: { command: 'node migrate.cjs' },
    a11y: { dir: 'unbuilt' },
  }),
});
let registry: Awaited<ReturnType<typeof serveRegistry>>;
beforeAll(async () => {
  registry = await serveRegistry(LIBRARY, 'token');
});
afterAll(() => registry.close());

describe.each(VERIFIER_NAMES)('permit verdict %s', (verifier) => {
  it.each(Object.entries(CHANGES[verifier]))('ends in %s', async (ending, files) => {
    repo.git('switch', '--detach', repo.base);
    const head = repo.commit(files);
    const out = join(tempDir(), 'verdict.json');
    const args = ['verdict', verifier, '--repo', repo.dir, '--base', 'main', '--out', out];
    const { code, stdout, stderr } = await permit(args, { env: registry.settings('token') });
    const [line, whole] = [lastVerdict(stdout), JSON.parse(readFileSync(out, 'utf8'))];

    expect(line).toMatchObject({
      verifier,
      outcome: ending.replace('guarded ', ''),
      needs_human: ![0, 2].includes(code!),
    });
    expect([code, stderr]).toEqual([EXIT_CODES[ending as keyof typeof EXIT_CODES], '']);
    if (ending !== 'BROKEN') expect(line).toMatchObject({ base: repo.base, head });

    const [report, last, ...more] = stdout.split(/(?=VERDICT)/);
    expect([report, more]).toEqual([expect.stringMatching(/\S.*\n$/s), []]);
    expect(Buffer.byteLength(last!)).toBeLessThan(8192);
    expect(readVerdictLines(stdout)).toEqual({ verdicts: [line], malformed: 0, truncated: false });

    expect([line, whole].flatMap((verdict) => schemaFaults('verdict-v1', verdict))).toEqual([]);
    expect(whole.evidence).toHaveLength(line.evidence.length + (line.omitted ?? 0));
    expect({ ...whole, evidence: whole.evidence.slice(0, line.evidence.length) }).toEqual({
      ...line,
      omitted: undefined,
    });
  });

  it('gives no verdict for a wrong call', async () => {
    const { code, stdout, stderr } = await permit(['verdict', verifier, '--repo', repo.dir, '--base', 'nowhere']);
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('Revision nowhere names no commit')]);
  });
});

it('cuts any verdict to one line that fits, keeps its exit code, and drops no entry that would fit', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '\u2028', '\0', '😀', '\n', 'VERDICT '),
    maxLength: 900,
    size: 'max',
  });
  fc.assert(
    fc.property(text, fc.nat(400), fc.nat(40), (long, entries, guards) => {
      const entry = { reason: long.slice(0, 20) };
      const verdict = makeVerdict('api', {
        outcome: 'PASS',
        detail: long,
        evidence: Array(entries).fill(entry),
        guards: Array(guards > 10 ? 0 : guards).fill({ guard: 'tests_weakened', reason: long, file: long }),
      });
      const line = verdictLine(verdict);
      const [read] = readVerdictLines(line).verdicts;
      expect(Buffer.byteLength(line)).toBeLessThanOrEqual(8000);
      expect(verdictExitCode(read!)).toBe(verdictExitCode(verdict));
      if (verdict.guards.length === 0 && read!.evidence.length < Math.min(entries, 250))
        expect(Buffer.byteLength(line)).toBeGreaterThan(8000 - 140);
    }),
  );
});
