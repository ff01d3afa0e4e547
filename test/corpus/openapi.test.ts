import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verdictApi } from '../../src/verifiers/api/run.ts';
import { ROOT } from '../kit/cli.ts';

const DIR = join(ROOT, '../shared/corpus/verifiers/openapi');
const pairs: any[] = JSON.parse(readFileSync(join(DIR, 'expected.json'), 'utf8'));

it.each(pairs)('$id is $expected', async ({ base, head, expected, disputed, alsoAccept }) => {
  const { verdict } = await verdictApi({ baseFile: join(DIR, base), headFile: join(DIR, head) });
  const worst = verdict.evidence[0]?.class ?? 'cosmetic';
  expect([expected, ...(disputed ? alsoAccept : [])], verdict.detail).toContain(worst);
  expect(verdict.outcome).toBe(worst === 'breaking' ? 'FAIL' : 'PASS');
});

it.each(pairs)('$id has no change against itself', async ({ head }) => {
  const { verdict } = await verdictApi({ baseFile: join(DIR, head), headFile: join(DIR, head) });
  expect(verdict.evidence).toEqual([]);
});
