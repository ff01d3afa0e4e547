import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';
import { type Figure, medians, ratio, runNode } from './measure.ts';

const FILES = 5000;
const pathOf = (n: number) => `packages/team${n % 7}/src/feature${n % 53}/internal/views/part-${n}/index-${n}.view.css`;

/** Several globstars, braces and classes each. None matches, so every path meets them all. */
const GLOBS = Array.from({ length: 5 }, (_, n) => [
  `**/{src,lib}/**/{feature,module}*/**/*-*.{model,store}${n}.{css,ts}`,
  `packages/*/**/internal/**/*[a-f]*[0-9]*x${n}*/**/*.css`,
  `**/*e*/**/*a*/**/*i*z${n}*`,
  `{apps,packages}/team[0-9]/**/{billing,ledger,tax}${n}`,
]).flat();

export default async function (): Promise<Figure[]> {
  const repo = makeRepo();
  repo.branch();
  const files = Array.from({ length: FILES }, (_, n) => [pathOf(n), `.part${n} { order: ${n}; }\n`]);
  repo.commit(Object.fromEntries(files), 'Add views\n\n## Claims\n- no_migrations\n');
  const verify = (paths: string[]) => {
    const categories = Object.fromEntries(paths.map((glob, n) => [`area${n}`, { paths: [glob] }]));
    const policy = join(tempDir({ 'policy.yml': JSON.stringify({ version: 1, categories }) }), 'policy.yml');
    return () => runNode([CLI, 'verify', '--policy', policy], { cwd: repo.dir, codes: [0, 3] });
  };
  if (!verify(GLOBS)().stdout.includes(GLOBS.at(-1)!)) throw new Error('The globs were not tried');
  const [hard, none] = await medians([verify(GLOBS), verify([])], 5);
  return [ratio('verify of 5,000 changed files with 20 hard globs, against none', hard!, none!, { atMost: 1.2 })];
}
