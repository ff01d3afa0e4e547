import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { type Figure, installPeers, medians, peakMegabytes, ratio, runNode } from './measure.ts';

export default async function (): Promise<Figure[]> {
  const modules = installPeers(
    'base@npm:@octokit/openapi@21.0.0',
    'head@npm:@octokit/openapi@22.0.0',
    'api-smart-diff@1',
  );
  const files = ['base', 'head'].map((side) => join(modules, side, 'generated/api.github.com.json'));
  const parse = `const [base, head] = ${JSON.stringify(files)}.map((file) => JSON.parse(fs.readFileSync(file, 'utf8')));`;
  const peer = `${parse} require(${JSON.stringify(join(modules, 'api-smart-diff'))}).apiCompare(base, head);`;
  const ours = [CLI, 'verdict', 'api', ...files];
  const [permit, parsing, smartDiff] = await medians(
    [() => runNode(ours, { codes: [2] }), () => runNode(['-e', parse]), () => runNode(['-e', peer])],
    3,
  );
  return [
    ratio("api: api-smart-diff against ours, on GitHub's API", smartDiff!, permit!, { atLeast: 3 }),
    ratio('api: against JSON.parse of both sides', permit!, parsing!, { atMost: 20 }),
    { name: 'api: peak memory', value: peakMegabytes(ours, { codes: [2] }), unit: 'MB', atMost: 600 },
  ];
}
