import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments } from 'yaml';
import { CLI, ROOT } from '../kit/cli.ts';
import { startExecutorWorld } from '../kit/executor.ts';
import { testJob } from '../kit/scenario.ts';
import { benchEnv, type Figure } from './measure.ts';

const PIPELINE_MINUTES = 20;

/** One run, as the webhook starts it for a new merge request, on the real clock. Nothing wakes another. */
export default async function (): Promise<Figure[]> {
  const [header] = parseAllDocuments(readFileSync(join(ROOT, 'templates/executor.yml'), 'utf8'), {
    logLevel: 'silent',
  });
  const linger = header!.toJS().spec.inputs.linger.default;
  const world = await startExecutorWorld();
  try {
    await world.earn('hands_off');
    const mr = await world.openMr({ files: { 'src/slow.py': 'a = 1\n' }, claims: ['tests_pass'] });
    const pipeline = await mr.runPipeline({ jobs: [testJob(undefined, { status: 'running' })] });
    world.gitlab.clearLog();
    const env = { ...benchEnv, ...world.jobEnv };
    const run = spawn(process.execPath, [CLI, 'merge', world.projectUrl, '--linger', linger], { env, stdio: 'ignore' });
    const exited = once(run, 'exit');
    await sleep(PIPELINE_MINUTES * 60_000);

    // The worst moment is just after a sweep, whose last request asks whether another run waits.
    const asked = new Promise((resolve) => world.gitlab.after({ path: /projects\/\d+\/jobs$/ }, resolve));
    await Promise.race([asked, exited]);
    const [endedAt, requests] = [Date.now(), world.gitlab.requests.length];
    await pipeline.finish();
    await exited;
    return [
      {
        name: `from the end of a ${PIPELINE_MINUTES}-minute pipeline to the merge`,
        value: mr.merged ? (Date.parse(mr.state.mergedAt!) - endedAt) / 1000 : Infinity,
        unit: 's',
        atMost: 120,
        detail: `${requests} requests while it ran`,
      },
    ];
  } finally {
    await world.close();
  }
}
