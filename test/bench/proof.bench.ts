import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';
import { type Figure, ratio, runNode } from './measure.ts';

const ROUNDS = 3;
const fees = (count: number) =>
  Array.from({ length: count }, (_, n) => `exports.fee${n} = (total) => total + ${n + 1};\n`).join('');

/** The tests take a second of processor time and note how long they ran, so both times come from one run. */
export default async function (): Promise<Figure[]> {
  const log = join(tempDir(), 'times');
  const test = `const fees = Object.values(require('../src/fees.js'));
process.on('exit', () => require('fs').appendFileSync(${JSON.stringify(log)}, performance.now() + '\\n'));
while (process.cpuUsage().user + process.cpuUsage().system < 1e6);
fees.forEach((fee, n) => require('assert').strictEqual(fee(1), n + 2));`;
  const repo = makeRepo({ 'src/fees.js': fees(300), 'test/fees.js': test });
  repo.branch();
  repo.commit({ 'src/fees.js': fees(340) });
  const name = 'proof: the whole command against its test runs of a second each';
  const rounds = Array.from({ length: ROUNDS }, () => {
    rmSync(log, { force: true });
    const started = performance.now();
    runNode([CLI, 'verdict', 'proof', '--command', 'node test/fees.js'], { cwd: repo.dir });
    const whole = performance.now() - started;
    const runs = readFileSync(log, 'utf8').trim().split('\n').map(Number);
    return ratio(
      name,
      whole,
      runs.reduce((sum, ms) => sum + ms),
      { atMost: 1.1 },
    );
  });
  return [rounds.sort((a, b) => a.value - b.value)[ROUNDS >> 1]!];
}
