import { statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { buildLedger, busyHistory, policyFile } from '../kit/ledger.ts';
import { tempDir } from '../kit/repo.ts';
import { type Figure, medians, ratio, runNode } from './measure.ts';

export default async function (): Promise<Figure[]> {
  const { gitDir } = await buildLedger(busyHistory(100_000));
  const source = ['--repo', gitDir, '--policy', policyFile()];
  let out = '';
  const build = () => {
    out = tempDir();
    runNode([CLI, 'dashboard', ...source, '--out', out]);
  };
  const [buildMs, levelsMs] = await medians([build, () => runNode([CLI, 'levels', ...source])], 3);
  return [
    ratio('dashboard of 100,000 records, against `permit levels`', buildMs!, levelsMs!, { atMost: 5 }),
    { name: 'its first page', value: statSync(join(out, 'index.html')).size / 1000, unit: 'KB', atMost: 500 },
  ];
}
