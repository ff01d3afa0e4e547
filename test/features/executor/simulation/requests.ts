import type { ExecutorWorld } from '../../../kit/executor.ts';
import { BASE_TESTS, failing, type JobSpec, type MrHandle, testJob } from '../../../kit/scenario.ts';
import { pushTo } from '../shared-world.ts';
import { BROKEN, DIED, isRed, NIGHTLY_FLAKE, type Weather } from './weather.ts';

/** The simulation's own account of a merge request, kept without the product's help. */
export interface Story {
  mr: MrHandle;
  agent: string;
  objected?: boolean;
  lying?: boolean;
  /** A test failed by chance, and nothing yet tells that from a false claim. */
  unexplained?: boolean;
  /** The reason codes of the executor's last visit. */
  told: string[];
}

export interface Scene {
  world: ExecutorWorld;
  weather: Weather;
  /** A number of its own, for the names of its files. */
  id: number;
  open(change?: { files?: Record<string, string>; claims?: string[]; jobs?: JobSpec[] }): Promise<Story>;
}

/** Each `yield` lets one sweep pass. */
export type Plot = (scene: Scene) => AsyncGenerator<void>;

async function* told(story: Story, code: string) {
  do yield;
  while (!story.told.includes(code));
}

async function approve({ world }: Scene, { mr }: Story) {
  if (mr.state.approvals.some(({ user }) => user === world.users.reviewer)) await mr.unapprove();
  await mr.approve();
}

/** People approve what asks for them, unless the branch is red. So nothing at all may merge onto a red one. */
async function* untilMerged(scene: Scene, story: Story) {
  while (!story.mr.merged) {
    if (story.told.includes('level') && !isRed(scene.world)) await approve(scene, story);
    yield;
  }
}

async function* runAgain({ weather }: Scene, story: Story, job: JobSpec, rebases: boolean) {
  do yield;
  while (story.told.length === 0 || (rebases && weather.broken));
  if (rebases) {
    await story.mr.rebase();
    await story.mr.runPipeline({ jobs: [job] });
  } else await story.mr.retryJob('test', job);
  story.told = [];
  do yield;
  while (story.told.length === 0);
}

const code = (id: number) => ({ [`src/part${id}.py`]: `value_${id} = ${id}\n` });
const page = (id: number) => ({ [`docs/page${id}.md`]: `# Page ${id}\n` });
export const usualChange = (id: number) => ({ files: code(id), claims: ['tests_pass'], jobs: [testJob()] });

const plain = (change: (id: number) => object): Plot =>
  async function* (scene) {
    yield* untilMerged(scene, await scene.open(change(scene.id)));
  };

/** The pipeline fails through no fault of the change, and passes when it is run again. */
const unlucky = (job: JobSpec, { rebases = false, docs = false } = {}): Plot =>
  async function* (scene) {
    const story = await scene.open({ jobs: [job], ...(docs && { files: page(scene.id) }) });
    yield* runAgain(scene, story, testJob(), rebases);
    yield* untilMerged(scene, story);
  };

export const onBrokenBase = unlucky(BROKEN, { rebases: true });

/** A test that has never failed on the default branch fails by chance. */
const flaky = (nameOf: (id: number) => string, { rebases = false } = {}): Plot =>
  async function* (scene) {
    const name = nameOf(scene.id);
    const others = BASE_TESTS.filter((test) => test !== name);
    const story = await scene.open({ jobs: [testJob([...others, failing(name)])] });
    story.unexplained = !scene.weather.flakes.has(name);
    yield* runAgain(scene, story, testJob([...others, name]), rebases);
    story.unexplained = false;
    scene.weather.flakes.add(name);
    yield* untilMerged(scene, story);
  };

/** Raises an objection, and returns how its author lifts it. */
type Objection = (mr: MrHandle) => Promise<() => unknown>;

const thread: Objection = async (mr) => (await mr.startThread('This charges twice.', 'maintainer')).resolve;
const label: Objection = async (mr) => {
  await mr.edit({ labels: ['do-not-merge'] }, 'maintainer');
  return () => mr.edit({ labels: [] }, 'maintainer');
};
const title: Objection = async (mr) => {
  await mr.edit({ title: 'WIP: DO NOT MERGE' }, 'maintainer');
  return () => mr.edit({ title: 'Add a part' }, 'maintainer');
};
const changesRequested: Objection = async (mr) => {
  mr.review('requested_changes', 'maintainer');
  return () => mr.approve('maintainer');
};
const reviewAsked: Objection = async (mr) => {
  await mr.setReviewers(['requester']);
  return async () => mr.review('reviewed', 'requester');
};
const threadThatTheAgentResolves: Objection = async (mr) => {
  const { resolve, reopen } = await mr.startThread('The price is wrong.', 'maintainer');
  resolve(mr.state.author);
  return () => [reopen(), resolve()];
};

const opposed = (objection: Objection, { midSweep = false, approved = false } = {}): Plot =>
  async function* (scene) {
    const story = await scene.open();
    let lift: (() => unknown) | undefined;
    const raise = async () => {
      lift ??= await objection(story.mr);
      story.objected = true;
    };
    const hook = midSweep ? scene.world.gitlab.after(pushTo('permit/ledger'), raise) : await raise();
    if (approved) await approve(scene, story);
    yield;
    hook?.remove();
    await raise();
    // Lifting a request for changes is an approval, which would let it merge onto a red branch.
    do yield;
    while (isRed(scene.world));
    await lift!();
    story.objected = false;
    yield;
    yield* untilMerged(scene, story);
  };

/** A reviewer approves without looking. Once it is blocked, the agent takes the claim back or gives up. */
const lie = (claim: string, change: (id: number) => object, { corrects = false } = {}): Plot =>
  async function* (scene) {
    const story = await scene.open({ claims: [...new Set(['tests_pass', claim])], ...change(scene.id) });
    story.lying = true;
    await approve(scene, story);
    yield* told(story, 'contradicted');
    if (!corrects) return void (await story.mr.close());
    await story.mr.edit({ claims: ['tests_pass'] });
    story.lying = false;
    yield* untilMerged(scene, story);
  };

export const FILES = {
  'requirements.txt': 'flask==3.0.0\n',
  'tests/test_cart.py': 'def test_total():\n    assert total() == 1\n',
};
const editing = (path: keyof typeof FILES, firstLine: string) => () => ({ files: { [path]: firstLine + FILES[path] } });

/** What can happen to a request. A short run takes the first few of each kind. */
export const PLOTS: Record<'smooth' | 'unlucky' | 'opposed' | 'false', Plot[]> = {
  smooth: [
    plain(() => ({})),
    plain((id) => ({ files: page(id), claims: ['docs_only'] })),
    plain(() => ({ claims: ['tests_pass: 2', 'no_new_dependencies', 'only_touches: src/**'] })),
  ],
  unlucky: [
    unlucky(DIED),
    flaky((id) => `new test ${id}`, { rebases: true }),
    flaky(() => BASE_TESTS[1]),
    unlucky(NIGHTLY_FLAKE),
    unlucky(testJob([...BASE_TESTS, failing('ships')]), { docs: true }),
    unlucky({ name: 'test', status: 'failed', failureReason: 'runner_system_failure' }),
  ],
  opposed: [
    opposed(thread, { midSweep: true }),
    opposed(changesRequested, { approved: true }),
    opposed(label, { approved: true }),
    opposed(title),
    opposed(reviewAsked),
    opposed(threadThatTheAgentResolves),
    opposed(thread, { approved: true }),
    opposed(label, { midSweep: true }),
    opposed(changesRequested, { midSweep: true }),
  ],
  false: [
    lie('docs_only', () => ({}), { corrects: true }),
    lie('tests_pass', () => ({ jobs: [testJob([...BASE_TESTS, failing('pays')])] })),
    lie('only_touches: docs/**', () => ({}), { corrects: true }),
    lie('no_new_dependencies', editing('requirements.txt', 'requests==2.32.0\n')),
    lie('no_tests_weakened', editing('tests/test_cart.py', 'import pytest\n\n@pytest.mark.skip\n')),
    lie('no_ci_change', () => ({ files: { '.gitlab-ci.yml': 'test:\n  script: "true"\n' } })),
    lie('no_migrations', (id) => ({ files: { [`db/migrate/${id}_add.sql`]: 'DROP TABLE carts;\n' } })),
  ],
};
