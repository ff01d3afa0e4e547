import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { historyOf, type Staged } from '../features/replay/history.ts';
import { CLI } from '../kit/cli.ts';
import { type Figure, medians, ratio, runNode } from './measure.ts';

const COMMITS = 1000;
const MODULES = 60;

/** Each commit adds a function to one module and a test of it, so that the guards have both sides to read. */
function staged(index: number): Staged {
  const [name, functions] = [`part${index % MODULES}`, 30 + Math.floor(index / MODULES)];
  const each = (text: (n: number) => string) => Array.from({ length: functions }, (_, n) => text(n)).join('\n');
  const files = {
    [`src/${name}.js`]: each((n) => `export function ${name}rate${n}(total) {\n  return total * ${n};\n}\n`),
    [`test/${name}.test.js`]: each(
      (n) => `it('rate ${n}', () => {\n  expect(${name}rate${n}(2)).toBe(${2 * n});\n});\n`,
    ),
  };
  return { files, author: `agent${index % 3} <agent${index % 3}@example.com>` };
}

async function measure(name: string, repo: string): Promise<Figure> {
  const log = ['-C', repo, 'log', '-p', '--first-parent', `-${COMMITS}`];
  const replay = () => {
    const { changes } = JSON.parse(runNode([CLI, 'replay', '--repo', repo, '--no-outcomes', '--json']).stdout);
    if (changes.length !== COMMITS) throw new Error(`Replayed ${changes.length} commits of ${repo}`);
  };
  const [theirs] = await medians([() => execFileSync('git', log, { maxBuffer: 1 << 30 })], 3);
  // It takes many seconds, so one round is steady enough.
  const [ours] = await medians([replay], 1, { warmUp: false });
  return ratio(`replay of ${COMMITS} commits of ${name}, against git log -p`, ours!, theirs!, { atMost: 10 });
}

/** `REPLAY_REPOS=a,b` names real repositories to read in place of a generated one. */
export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const real of process.env.REPLAY_REPOS?.split(',') ?? []) figures.push(await measure(real, resolve(real)));
  if (figures.length > 0) return figures;
  const { repo } = historyOf(Array.from({ length: COMMITS }, (_, index) => staged(index)));
  return [await measure('a generated history', repo)];
}
