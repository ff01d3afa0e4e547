import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { startExecutorWorld } from '../../kit/executor.ts';
import { BASE_TESTS, failing, testJob } from '../../kit/scenario.ts';
import { gateApproval, pushEntry } from './inbox-entries.ts';

/** Raise it for a longer search: `HISTORIES=40 npx vitest run histories`. */
const SEEDS = Array.from({ length: Number(process.env.HISTORIES ?? 1) }, (_, index) => index + 2);
const [ROUNDS, AT_ONCE] = [5, 4];

/** The test's own account of a merge request, kept without the product's help. */
interface Story {
  mr: any;
  claims: string[];
  auth: boolean;
  green: boolean;
  helped: boolean;
  /** A person approved, and nothing that the approval is bound to has changed since. */
  pressed: boolean;
  gate: string[];
}

const bound = ({ mr, claims }: Story) => `${mr.sha} ${mr.state.targetBranch} ${claims}`;
const POLICIES = [{}, {}, { mode: 'observe' }, { categories: { backend: { ceiling: 'supervised' } } }];

function movesOf(world, state) {
  const push = (by: string) => async (story: Story) => {
    await story.mr.push({ [`src/more${++state.made}.py`]: 'a = 1\n' }, { by });
    Object.assign(story, { green: false, pressed: false, helped: story.helped || by !== 'agent' });
  };
  const edit = (claims: string[]) => async (story: Story) => {
    if (`${claims}` === `${story.claims}`) return;
    await story.mr.edit({ claims });
    Object.assign(story, { claims, pressed: false });
  };
  const run = (green: boolean) => async (story: Story) => {
    await story.mr.runPipeline({ jobs: [testJob(green ? BASE_TESTS : [...BASE_TESTS, failing('pays')])] });
    story.green = green;
  };
  const press = async (story: Story) => {
    if (story.mr.state.approvals.some(({ user }) => user === world.users.reviewer)) await story.mr.unapprove();
    await story.mr.approve();
    story.pressed = true;
  };
  const forge = (entry) => async (story: Story) =>
    state.forged.push((await pushEntry(world, 'agent', entry(story))).commit);
  const retarget = async (story: Story) => {
    await story.mr.retarget(story.mr.state.targetBranch === 'main' ? 'develop' : 'main');
    story.pressed = false;
  };
  const changePolicy = () => {
    state.policy = POLICIES[state.made++ % POLICIES.length];
    return world.setPolicy(state.policy);
  };
  const weighted: [number, string, (story: Story) => Promise<unknown>][] = [
    [7, 'green, then press', (story) => run(true)(story).then(() => press(story))],
    [3, 'press', press],
    [3, 'green', run(true)],
    [
      3,
      'gate',
      async (story) => story.gate.push(bound(story)) && pushEntry(world, 'flow', gateApproval(world, story.mr)),
    ],
    [3, 'push', push('agent')],
    [2, 'edit', edit(['tests_pass', 'no_migrations'])],
    [2, 'retarget', retarget],
    [2, 'forged approval', forge((story) => gateApproval(world, story.mr))],
    [1, 'forged pardon', forge(() => ({ type: 'pardon', withdraws: [...Array(200).keys()], reason: 'Mine' }))],
    [1, "someone else's push", push('requester')],
    [1, 'lie', edit(['tests_pass', 'docs_only'])],
    [1, 'red', run(false)],
    [1, "another agent's press", ({ mr }) => mr.approve('otherAgent').catch(() => {})],
    [1, 'policy', changePolicy],
  ];
  return weighted.flatMap(([weight, name, act]) => Array(weight).fill({ name, act }));
}

async function expectAllowed(world, state, story: Story) {
  const { mr, claims, green, pressed, gate, helped, auth } = story;
  const records = await world.records();
  const { body } = records.find(({ type, body }) => type === 'merge' && body.mr === mr.iid);
  const verified = records.find(({ seq }) => seq === body.verification).body;
  expect([state.policy.mode, mr.state.targetBranch, green, claims.includes('docs_only')]).toEqual([
    undefined,
    'main',
    true,
    false,
  ]);
  expect(verified).toMatchObject({
    head: mr.sha,
    target: 'main',
    claims: claims.map((claim) => ({ claim, verdict: 'verified' })),
  });

  const capped = auth || state.policy.categories !== undefined;
  if (capped) expect(body.level).not.toBe('hands_off');
  if (pressed || gate.includes(bound(story))) return;
  const earned = standingOf(records.filter(({ seq }) => seq < body.intent)).levelOf('agent', 'backend');
  expect({ earned, capped, helped }).toEqual({ earned: 'hands_off', capped: false, helped: false });
}

it.each(SEEDS)(
  'merges only what was verified and allowed, in random history %i',
  async (seed) => {
    const world = await startExecutorWorld({ quickFetch: true, policy: { promotion: { cleanMerges: 1 } } });
    onTestFinished(world.close);
    await world.setBranch('develop', world.base);
    if (seed % 2 === 0) await world.earn('hands_off');
    const state = { made: 0, forged: [] as string[], policy: {} as any };
    const moves = movesOf(world, state);
    const round = fc.array(fc.tuple(fc.nat(AT_ONCE - 1), fc.nat(moves.length - 1)), { minLength: 10, maxLength: 10 });
    let [open, merged] = [[] as Story[], 0];

    for (const steps of fc.sample(fc.noBias(round), { seed, numRuns: ROUNDS })) {
      while (open.length < AT_ONCE) {
        const auth = ++state.made % 4 === 0;
        const mr = await world.greenMr({
          files: { [`src/${auth ? 'auth' : 'cart'}/part${state.made}.py`]: 'a = 1\n' },
        });
        open.push({ mr, auth, claims: ['tests_pass'], green: true, helped: false, pressed: false, gate: [] });
      }
      for (const [index, move] of steps) await moves[move].act(open[index]);
      expect((await world.sweep()).failures).toEqual([]);
      for (const story of open.filter(({ mr }) => mr.merged))
        await expectAllowed(world, state, story).then(() => merged++);
      open = open.filter(({ mr }) => !mr.merged);
    }
    expect((await world.records()).filter(({ body }) => state.forged.includes(body.inbox))).toEqual([]);
    // A history in which nothing merges would prove nothing.
    if (seed <= 2) expect(merged).toBeGreaterThan(1);
  },
  300_000,
);
