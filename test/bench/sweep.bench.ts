import { runExecutor } from '../../src/features/executor/run.ts';
import { startExecutorWorld } from '../kit/executor.ts';
import { testJob } from '../kit/scenario.ts';
import type { Figure } from './measure.ts';

const OPEN = 1000;
/** One in ten is an agent's and waits for a person. `ALL_AGENTS=1` makes it every one, and the set-up much longer. */
const AGENT_EVERY = process.env.ALL_AGENTS ? 1 : 10;

export default async function (): Promise<Figure[]> {
  return [...(await whileWaiting()), ...(await whileIdle())];
}

async function whileWaiting(): Promise<Figure[]> {
  const world = await startExecutorWorld();
  try {
    await world.earn('hands_off');
    const change = (index: number) => ({ files: { [`src/part${index}.py`]: 'a = 1\n' }, claims: ['tests_pass'] });
    for (const mr of await world.openManyMrs(10, change))
      await mr.runPipeline({ jobs: [testJob(undefined, { status: 'running' })] });
    await world.sweep();
    world.gitlab.clearLog();

    const [stop, counts] = [new AbortController(), [] as number[]];
    const onSweep = ({ expecting }) => {
      if (!expecting) throw new Error('The sweep does not wait for the pipelines.');
      if (counts.push(world.gitlab.requests.length) === 2) stop.abort();
      world.gitlab.clearLog();
    };
    const options = { project: world.projectUrl, env: world.jobEnv, linger: '1m', interval: '0s' };
    await runExecutor(options, { signal: stop.signal, onSweep, onError: (error) => stop.abort(error) });
    return [
      { name: 'a sweep that only waits on ten pipelines', value: counts[1]!, unit: 'requests', atMost: 25 },
      { name: "the same as a run's first, with nothing fetched", value: counts[0]!, unit: 'requests', atMost: 25 },
    ];
  } finally {
    await world.close();
  }
}

async function whileIdle(): Promise<Figure[]> {
  const world = await startExecutorWorld();
  try {
    const [waiting] = await world.openManyMrs(OPEN, (index) => ({
      files: { [`docs/page${index}.md`]: 'Text\n' },
      ...(index % AGENT_EVERY === 0 ? { claims: ['docs_only'] } : { by: 'reviewer' }),
    }));
    await world.sweep();
    await world.sweep();
    world.gitlab.clearLog();
    await world.sweep();
    const [requests, writes] = [world.gitlab.requests.length, world.gitlab.writes().length];

    // The worst moment for the last condition is just after a sweep.
    const stop = new AbortController();
    let approvedAt: number | undefined;
    const onSweep = () => {
      if (waiting.merged) stop.abort();
      else if (approvedAt === undefined) [approvedAt] = [Date.now(), waiting.approve()];
    };
    const options = { project: world.projectUrl, env: world.executorEnv, watch: true };
    await runExecutor(options, { signal: stop.signal, onSweep, onError: (error) => stop.abort(error) });
    if (!waiting.merged) throw stop.signal.reason;

    const detail = 'API calls and every HTTP request of git';
    return [
      { name: `an idle sweep of ${OPEN} open MRs`, value: requests, unit: 'requests', atMost: 50, detail },
      { name: 'its writes', value: writes, unit: 'requests', atMost: 0 },
      {
        name: 'from the approval to the merge, watching',
        value: (Date.now() - approvedAt!) / 1000,
        unit: 's',
        atMost: 60,
      },
    ];
  } finally {
    await world.close();
  }
}
