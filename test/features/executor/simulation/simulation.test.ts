import { expect, it, onTestFinished } from 'vitest';
import { standingOf } from '../../../../src/core/ledger/levels.ts';
import { seededRandom } from '../../../../src/verifiers/statistics/random.ts';
import { type ExecutorWorld, startExecutorWorld } from '../../../kit/executor.ts';
import { MERGE } from '../shared-world.ts';
import { FILES, onBrokenBase, PLOTS, type Scene, type Story, usualChange } from './requests.ts';
import { isRed, NIGHTLY_FLAKE, OUTAGES, SPELLS, type Weather } from './weather.ts';

/** The full run: `REQUESTS=300 npx vitest run simulation`. `SEED` gives another history. */
const REQUESTS = Number(process.env.REQUESTS ?? 5);
const SEED = Number(process.env.SEED ?? 1);
const [NEW_PER_SWEEP, MAX_SWEEPS_OPEN, SWEEPS_PER_OUTAGE] = [5, 25, 4];

const HONEST = ['agent', 'second-agent', 'third-agent'];
const CARELESS = 'other-agent';
const KINDS = ['smooth', 'opposed', 'unlucky', 'false', 'smooth'] as const;

async function startShop() {
  const names = [...HONEST, CARELESS];
  const agents = Object.fromEntries(names.map((name) => [name, { accounts: [name] }]));
  const world = await startExecutorWorld({ quickFetch: true, files: FILES, policy: { agents } });
  for (const name of HONEST.slice(1)) world.addUser(name, { bot: true });
  for (const name of names) await world.earn('hands_off', undefined, name);
  await world.runPipeline({ source: 'schedule', jobs: [NIGHTLY_FLAKE] });
  return world;
}

/** Judges each merge by the simulation's own account, at the moment when GitLab is asked for it. */
function watchMerges(world: ExecutorWorld, stories: Story[], wrongs: string[]) {
  world.gitlab.before({ ...MERGE, times: Infinity }, ({ path }) => {
    const story = stories.find(({ mr }) => path.endsWith(`/${mr.iid}/merge`));
    if (story?.objected) wrongs.push(`${path} over an objection`);
    if (story?.lying) wrongs.push(`${path} with a false claim`);
    if (isRed(world)) wrongs.push(`${path} onto a red branch`);
  });
}

it(`keeps its promises over ${REQUESTS} requests by honest and careless agents`, {
  timeout: REQUESTS * 20_000,
}, async () => {
  const world = await startShop();
  onTestFinished(world.close);
  const random = seededRandom(SEED);
  const pick = <T>(items: readonly T[]) => items[Math.floor(random() * items.length)];
  const [stories, wrongs, weather] = [[] as Story[], [] as string[], { flakes: new Set() } as Weather];
  const tally = { sweeps: 0, redSweeps: 0, outages: 0, smooth: 0, opposed: 0, unlucky: 0, false: 0, demotions: 0 };
  watchMerges(world, stories, wrongs);

  let begun = 0;
  function begin() {
    const id = begun++;
    const drawn = KINDS[id % KINDS.length];
    const kind = weather.broken && drawn === 'smooth' ? 'unlucky' : drawn;
    const agent = kind === 'false' ? CARELESS : pick(HONEST);
    const open: Scene['open'] = async (change) => {
      const { jobs, ...rest } = { ...usualChange(id), ...change };
      const story = { mr: await world.openMr({ ...rest, by: agent }), agent, told: [] };
      await story.mr.runPipeline({ jobs });
      stories.push(story);
      return story;
    };
    const plot = kind === drawn ? PLOTS[kind][tally[kind]++ % PLOTS[kind].length] : onBrokenBase;
    return { id, since: tally.sweeps, steps: plot({ world, weather, id, open }) };
  }

  let faults = 0;
  async function sweep() {
    const [match, fault] = tally.sweeps % SWEEPS_PER_OUTAGE === 2 ? OUTAGES[faults++ % OUTAGES.length] : [];
    const outage = match && world.gitlab.fail(match, fault!);
    tally.redSweeps += Number(isRed(world));
    const report = await world.sweep().catch((error) => (outage?.hits ? undefined : Promise.reject(error)));
    outage?.remove();
    if (outage?.hits) tally.outages++;
    else expect.soft(report!.failures).toEqual([]);
    for (const { iid, reasons } of report?.visited ?? [])
      stories.find(({ mr }) => mr.iid === iid)!.told = reasons.map(({ code }) => code);
    world.gitlab.clearLog();
    tally.sweeps++;
  }

  async function checkLevels() {
    const { levelOf } = standingOf(await world.records());
    const isDemoted = (agent: string) => ['backend', 'docs'].some((name) => levelOf(agent, name) !== 'hands_off');
    const awaitsRerun = (agent: string) => stories.some((story) => story.agent === agent && story.unexplained);
    for (const agent of HONEST) if (isDemoted(agent) && !awaitsRerun(agent)) wrongs.push(`${agent} is demoted`);
    if (!isDemoted(CARELESS)) return;
    tally.demotions++;
    // So that its next false claim would merge alone, if it were missed.
    await world.earn('hands_off', undefined, CARELESS);
  }

  let [running, spell] = [[] as ReturnType<typeof begin>[], SPELLS[0](world, weather)];
  do {
    while ((await spell.next()).done) spell = pick(SPELLS)(world, weather);
    for (let made = 0; made < NEW_PER_SWEEP && begun < REQUESTS; made++) running.push(begin());
    for (const request of running)
      if ((await request.steps.next()).done) running = running.filter((other) => other !== request);
    await sweep();
    await checkLevels();
    while (running[0] && tally.sweeps - running[0].since > MAX_SWEEPS_OPEN) {
      const { mr, told } = stories[running.shift()!.id];
      wrongs.push(`!${mr.iid} is stuck at ${told}`);
    }
    expect.soft(wrongs.splice(0), `after sweep ${tally.sweeps}`).toEqual([]);
  } while (running.length > 0);

  const merges = (await world.records()).flatMap(({ type, body }) =>
    type === 'merge' && body.mr <= REQUESTS ? [body] : [],
  );
  const handsOff = merges.filter(({ approvals }) => approvals.length === 0).length;
  if (process.env.REQUESTS) console.info({ ...tally, merges: merges.length, handsOff });
  expect(merges).toHaveLength(stories.filter(({ mr }) => mr.merged).length);
  // An executor that merged nothing alone, or demoted nobody, would keep the promises too.
  expect(handsOff).toBeGreaterThanOrEqual(REQUESTS / 2);
  expect(tally.demotions).toBeGreaterThan(0);
});
