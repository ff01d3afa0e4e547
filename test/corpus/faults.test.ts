import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../kit/cli.ts';

const CORPUS = join(ROOT, '../shared/corpus/faults');
const CASES = join(CORPUS, 'cases.json');
const ids: string[] = JSON.parse(readFileSync(CASES, 'utf8')).map(({ id }: { id: string }) => id);

it.each(ids)('%s', (id) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(CORPUS, 'run.mjs'), CASES, `^${id}$`], {
    cwd: ROOT,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    encoding: 'utf8',
  });
  expect({ status, said: `${stdout}${stderr}`.trim() }).toEqual({ status: 0, said: '1 of 1 right' });
});
