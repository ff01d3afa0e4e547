import { join } from 'node:path';
import { verifyRequest } from '../../src/features/verify/request.ts';
import { CLI } from '../kit/cli.ts';
import { makeRepo, tempDir } from '../kit/repo.ts';
import { BASE_TESTS, junit, startWorld, testJob } from '../kit/scenario.ts';
import { type Figure, installPeers, medians, ratio, runNode } from './measure.ts';

const CLAIMS = [
  'tests_pass',
  'tests_added',
  'no_tests_weakened',
  'no_new_dependencies',
  'only_touches: src/**, test/**',
];
const ONE_RULE = `const outside = danger.git.modified_files.filter((path) => !/^(src|test)\\//.test(path));
if (outside.length > 0) fail('Changed outside src and test');
else message(danger.git.modified_files.length + ' files checked');
`;

const repeated = (count: number, text: (n: number) => string) => Array.from({ length: count }, (_, n) => text(n));

/** Modules with `functions` functions each, and a test for every function. */
function project(modules: number, functions: number) {
  const source = (n: number) => `export function rate${n}(total) {\n  return total * ${n};\n}\n`;
  const test = (n: number) => `it('rate ${n}', () => {\n  expect(rate${n}(2)).toBe(${2 * n});\n});\n`;
  return Object.fromEntries(
    repeated(modules, String).flatMap((name) => [
      [`src/part${name}.js`, `// Part ${name}\n${repeated(functions, source).join('\n')}`],
      [`test/part${name}.test.js`, `// Part ${name}\n${repeated(functions, test).join('\n')}`],
    ]),
  );
}

async function localFigures(): Promise<Figure[]> {
  const repo = makeRepo({ ...project(100, 30), 'package.json': '{ "name": "shop" }', 'dangerfile.js': ONE_RULE });
  repo.branch();
  repo.commit(project(10, 32), `Add two rates\n\n## Claims\n\n${CLAIMS.map((claim) => `- ${claim}\n`).join('')}`);
  const reports = (tests: number) => tempDir({ 'junit.xml': junit(repeated(tests, (n) => `rate ${n}`)) });
  const verify = [CLI, 'verify', '--reports', reports(320), '--base-reports', reports(300)];
  const danger = [join(installPeers('danger@13'), 'danger/distribution/commands/danger.js'), 'local', '--base', 'main'];
  const cwd = repo.dir;

  const said = runNode(danger, { cwd }).stdout;
  if (!said.includes('20 files checked')) throw new Error(`Danger did not run its rule: ${said}`);
  const tasks = [['-e', '0'], [CLI, '--version'], verify].map((args) => () => runNode(args, { cwd }));
  const [node, version, verified] = await medians(tasks, 15);
  const [ours, theirs] = await medians([tasks[2]!, () => runNode(danger, { cwd })], 5);
  return [
    ratio('permit --version against node -e 0', version!, node!, { atMost: 2 }),
    ratio('local verify of 20 files against node -e 0', verified!, node!, { atMost: 8 }),
    ratio('local verify of 20 files against danger local', ours!, theirs!, { atMost: 0.5 }),
  ];
}

async function requestFigure(): Promise<Figure> {
  const jobs = (tests: string[]) => [{ name: 'lint' }, { name: 'build' }, testJob(tests)];
  const world = await startWorld({ files: project(10, 30), baseJobs: jobs(BASE_TESTS) });
  try {
    const mr = await world.openMr({ files: project(10, 32), claims: [...CLAIMS, 'lint_clean', 'build_passes'] });
    await mr.runPipeline({ jobs: jobs([...BASE_TESTS, 'rates']) });
    await mr.approve();
    world.gitlab.clearLog();
    const { claims } = await verifyRequest(mr.url, { env: world.env('executor') });
    if (claims.some(({ verdict }) => verdict !== 'verified')) throw new Error(JSON.stringify(claims));
    const detail = `${claims.length} claims, one approval; git makes ${world.gitlab.gitRequests().length} more`;
    const value = world.gitlab.apiRequests().length;
    return { name: 'verify of a typical merge request', value, unit: 'API requests', atMost: 20, detail };
  } finally {
    await world.close();
  }
}

export default async function (): Promise<Figure[]> {
  return [...(await localFigures()), await requestFigure()];
}
