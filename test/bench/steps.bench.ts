import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { IMAGE, runFlow, STEPS } from '../flow-runner/index.ts';
import { ROOT } from '../kit/cli.ts';
import { type ExecutorWorld, startExecutorWorld } from '../kit/executor.ts';
import { testJob } from '../kit/scenario.ts';
import { type Figure, medians, ratio } from './measure.ts';

const FILES = 3000;
const flow = parse(readFileSync(join(ROOT, 'flows/permit.yml'), 'utf8'));
const { inputs } = flow.components.find(({ name }: any) => name === 'verify');
const TIMEOUT_MS = inputs.find(({ as }: any) => as === 'timeout').from * 1000;

export default async function (): Promise<Figure[]> {
  const world = await startExecutorWorld();
  try {
    return [await startUp(world), ...(await largeRequest(world))];
  } finally {
    await world.close();
  }
}

/** Until the first request has come through the proxy, so that loading the proxy's client is counted. */
async function startUp(world: ExecutorWorld): Promise<Figure> {
  const proxy = await world.gitlab.startProxy();
  const id = `bench-${process.pid}`;
  const env = {
    ...proxy.env,
    GITLAB_BASE_URL: world.gitlab.url,
    GITLAB_TOKEN: world.flowToken(),
    GITLAB_PROJECT_PATH: world.project.path,
    DUO_WORKFLOW_WORKFLOW_ID: id,
    DUO_WORKFLOW_GOAL: '1',
  };
  const node = (...args: string[]) => spawn(process.execPath, args, { env, stdio: 'ignore' });
  async function step() {
    const child = node(STEPS, 'verify');
    world.gitlab.before({ kind: 'api' }, () => void child.kill('SIGKILL'));
    const [, signal] = await once(child, 'exit');
    if (!signal) throw new Error('The step ended before it made a request.');
  }
  const [stepMs, nodeMs] = await medians([step, () => once(node('-e', '0'), 'exit')], 21);
  await proxy.close();
  rmSync(`/tmp/permit-gate-${id}`, { recursive: true, force: true });
  return ratio("a step's start with a proxy set, against node -e 0", stepMs!, nodeMs!, { atMost: 8 });
}

/** Every file is changed, and a third are tests, which the guards read on both sides. */
async function largeRequest(world: ExecutorWorld): Promise<Figure[]> {
  const files = (edition: number) =>
    Object.fromEntries(Array.from({ length: FILES }, (_, index) => fileOf(index, edition)));
  await world.commit(files(1), { jobs: [testJob()] });
  const mr = await world.greenMr({ files: files(2), claims: ['tests_pass', 'no_tests_weakened', 'no_ci_change'] });

  let ms = 0;
  function onSpawn(step: string, child: ChildProcess) {
    const started = performance.now();
    if (step !== 'verify') return;
    child.on('exit', () => {
      ms = performance.now() - started;
    });
  }
  const run = await runFlow(world, { mr, image: IMAGE, onSpawn });
  if (run.status !== 'waiting') throw new Error(`The session did not reach the gate: ${run.path}\n${run.log}`);
  const share = { value: (100 * ms) / TIMEOUT_MS, unit: '%', atMost: 10, detail: `${(ms / 1000).toFixed(1)} s` };
  return [
    { name: `the verify step on ${FILES} changed files, as a share of its timeout`, ...share },
    { name: "the gate's lines for it", value: Buffer.byteLength(run.output('report')!), unit: 'bytes', atMost: 16_000 },
  ];
}

function fileOf(index: number, edition: number): [string, string] {
  const parts = (part: (n: number) => string) => Array.from({ length: 30 }, (_, n) => part(n)).join('\n');
  const name = `area${index % 50}/part${index}`;
  if (index % 3 > 0) return [`src/${name}.py`, parts((n) => `def f${index}_${n}(a):\n    return a + ${n * edition}\n`)];
  const matcher = edition === 1 ? `toBe(${index})` : 'toBeDefined()';
  return [
    `test/${name}.test.js`,
    parts((n) => `it('case ${n}', () => {\n  expect(f(${n})).${n ? `toBe(${index})` : matcher};\n});\n`),
  ];
}
