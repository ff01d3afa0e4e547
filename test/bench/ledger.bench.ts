import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineOf } from '../../src/core/ledger/line.ts';
import { openLedgerWriter } from '../../src/io/ledger/writer.ts';
import { CLI } from '../kit/cli.ts';
import { buildLedger, busyHistory, entries, PROJECT, policyFile, testKey } from '../kit/ledger.ts';
import { tempDir } from '../kit/repo.ts';
import { type Figure, medians, peakMegabytes, ratio, runNode } from './measure.ts';

const READ_AND_PARSE =
  "const records = fs.readFileSync(process.argv[1], 'utf8').trimEnd().split('\\n').map((line) => JSON.parse(line)); console.log(records.length)";

/** The remote's repository, and its records as one plain file. */
async function makeRemote(length: number) {
  const { gitDir, records } = await buildLedger(busyHistory(length));
  const file = join(tempDir(), 'records.jsonl');
  writeFileSync(file, records.map((record) => `${lineOf(record)}\n`).join(''));
  return { gitDir, file };
}

async function appender(remote: string) {
  const gitDir = tempDir();
  execFileSync('git', ['clone', '--quiet', '--bare', remote, gitDir], { stdio: 'ignore' });
  const writer = await openLedgerWriter({ repo: { gitDir }, remote, project: PROJECT, ...testKey() });
  let mr = 1_000_000;
  return () => writer.append(entries.verification(mr++));
}

export default async function (): Promise<Figure[]> {
  const [short, long] = [await makeRemote(100), await makeRemote(100_000)];
  const levels = [CLI, 'levels', '--repo', long.gitDir, '--policy', policyFile()];
  const [levelsMs, parseMs] = await medians(
    [() => runNode(levels), () => runNode(['-e', READ_AND_PARSE, long.file])],
    5,
  );
  const megabytes = peakMegabytes(levels);

  // They do not take turns: holding the long ledger in memory is part of its cost, as it slows every spawn.
  const [shortMs] = await medians([await appender(short.gitDir)], 21);
  const [longMs] = await medians([await appender(long.gitDir)], 21);
  return [
    ratio('levels of 100,000 records, against reading and parsing one file of them', levelsMs!, parseMs!, {
      atMost: 3,
    }),
    { name: 'levels of 100,000 records, peak memory', value: megabytes, unit: 'MB', atMost: 300 },
    ratio('an append to 100,000 records, against one to 100', longMs!, shortMs!, { atMost: 2 }),
  ];
}
