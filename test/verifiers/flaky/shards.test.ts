import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { combineFlakyShards, measureFlakyShard } from '../../../src/verifiers/flaky/modes/shards.ts';
import { combineShards, ShardCounts } from '../../../src/verifiers/flaky/shards.ts';
import { parseShardName } from '../../../src/verifiers/running/shares.ts';
import { lastVerdict, permit } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { COMMAND, change, failsEvery } from './scene.ts';

it('splits a measurement over jobs, of which only the combining one gives a verdict', async () => {
  const { dir, base } = change(
    { 'check.sh': failsEvery(3), 'test/a.test.js': "it('a', () => {\n  expect(a()).toBe(1);\n});\n" },
    { 'check.sh': 'true\n', 'test/a.test.js': "it.skip('a', () => {\n  expect(a()).toBe(1);\n});\n" },
  );
  const first = await permit(['verdict', 'flaky', '--command', COMMAND, '--runs', '21', '--shard', '1/2'], {
    cwd: dir,
  });
  expect([first.code, first.stdout.includes('VERDICT')]).toEqual([0, false]);
  const counts = join(dir, 'permit-counts');
  await measureFlakyShard({ repo: dir, command: COMMAND, runs: 21, shard: '2/2', counts });
  const files = readdirSync(counts).map((name) => join(counts, name));

  const { code, stdout } = await permit(['verdict', 'flaky', '--residual-rate', '20%', '--combine', ...files], {
    cwd: dir,
  });
  expect(code).toBe(6);
  expect(lastVerdict(stdout).evidence.slice(0, 2)).toEqual([
    { where: 'base', runs: 21, failures: 6 },
    { where: 'head', runs: 21, failures: 0 },
  ]);
  await expect(combineFlakyShards({ repo: dir, files, head: base })).rejects.toThrow('Shard 1 has head');
  await expect(combineFlakyShards({ repo: dir, files, command: 'npm test' })).rejects.toThrow('Shard 1 has command');
  const other = join(tempDir({ 'a.json': '{}' }), 'a.json');
  await expect(combineFlakyShards({ repo: dir, files: [other] })).rejects.toThrow('is no counts file');
});

const shard = (number: number, changes: Partial<ShardCounts> = {}): ShardCounts => ({
  schema: 'permit-flaky-counts/1',
  shard: number,
  shards: 2,
  base: 'a'.repeat(40),
  head: 'b'.repeat(40),
  command: 'npm test',
  timeoutSeconds: 300,
  runs: 100,
  counts: { base: { runs: 50, failures: 8 }, head: { runs: 50, failures: 0 } },
  ...changes,
});
const cutShort = { base: { runs: 50, failures: 8 }, head: { runs: 49, failures: 0 } };

it.each([
  ['There are no counts files', []],
  ['No counts from shard 2 of 2', [shard(1)]],
  ['Shard 1 is given twice', [shard(1), shard(1)]],
  ['Shard 2 has setup "make", not none', [shard(1), shard(2, { setup: 'make' })]],
  ['Shard 2 does not hold its share', [shard(1), shard(2, { counts: cutShort })]],
  ['Shard 3 does not hold its share', [shard(1), shard(2), shard(3)]],
])('refuses to combine: %s', (message, shards) => {
  expect(() => combineShards(shards)).toThrow(message);
});

it('refuses more failures than runs', () => {
  const counts = { ...cutShort, base: { runs: 50, failures: 51 } };
  expect([shard(1), shard(1, { counts })].map((one) => ShardCounts.safeParse(one).success)).toEqual([true, false]);
});

it.each(['/1', '0/2', '3/2', '2', '1/201'])('refuses the shard %s', (name) => {
  expect(() => parseShardName(name)).toThrow('$CI_NODE_INDEX/$CI_NODE_TOTAL');
});
