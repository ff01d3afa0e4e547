import type { ExecutorWorld } from '../../../kit/executor.ts';
import { BASE_TESTS, failing, type JobSpec, testJob } from '../../../kit/scenario.ts';
import { updateJob } from '../../../stand-in/services/pipelines.ts';
import { MERGE, pushTo } from '../shared-world.ts';

const withFailure = (at: number) => testJob(BASE_TESTS.map((name, index) => (index === at ? failing(name) : name)));
export const NIGHTLY_FLAKE = withFailure(0);
export const BROKEN = withFailure(2);
export const DIED: JobSpec = { name: 'test', status: 'failed', log: '$ npm ci\nnpm error code E503\n' };

export interface Weather {
  /** A person's commit has broken a test on the default branch. */
  broken?: boolean;
  /** The tests that the executor has seen fail and then pass. */
  flakes: Set<string>;
}

const branchJobs = ({ project }: ExecutorWorld) =>
  project.pipelines.filter(({ ref, source }) => ref === 'main' && source === 'push').flatMap(({ jobs }) => jobs);

export const isRed = (world: ExecutorWorld) =>
  branchJobs(world).findLast(({ status }) => ['success', 'failed'].includes(status))?.status === 'failed';

async function finishJobs(world: ExecutorWorld, result: JobSpec) {
  for (const job of branchJobs(world).filter(({ status }) => ['pending', 'running'].includes(status)))
    await updateJob(world.gitlab, job, result);
}

const commitByHand = (world: ExecutorWorld, job: JobSpec) =>
  world.commit({ 'src/by_hand.py': `# ${world.tip()}\n` }, { jobs: [job] });

/** What happens on the default branch. Each `yield` lets one sweep pass. */
type Spell = (world: ExecutorWorld, weather: Weather) => AsyncGenerator<void>;

const afterMerges = (first: JobSpec, then: JobSpec): Spell =>
  async function* (world) {
    world.runAfterMerges([first]);
    yield;
    world.runAfterMerges([testJob()]);
    if (isRed(world)) yield;
    await finishJobs(world, then);
    if (!isRed(world)) return;
    yield;
    await commitByHand(world, testJob());
  };

async function* calm() {
  yield;
}

export const SPELLS: Spell[] = [
  async function* broken(world, weather) {
    await commitByHand(world, BROKEN);
    weather.broken = true;
    yield;
    await commitByHand(world, testJob());
    weather.broken = false;
  },
  afterMerges(testJob(BASE_TESTS, { status: 'running' }), testJob()),
  afterMerges(NIGHTLY_FLAKE, testJob()),
  afterMerges(DIED, DIED),
  ...Array(10).fill(calm),
];

const down = (path: RegExp) => [{ method: 'GET', path, times: Infinity }, { with: 500 }] as const;
const answerLost = (match: object) => [match, { with: 502, when: 'after' }] as const;

/** GitLab's own faults, each for one sweep. */
export const OUTAGES = [
  answerLost(MERGE),
  down(/\/discussions$/),
  down(/\/test_report$/),
  down(/\/projects\/[^/]+\/pipelines$/),
  answerLost(pushTo('permit/ledger')),
  down(/\/trace$/),
  down(/\/notes$/),
];
