import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CLI } from '../../kit/cli.ts';
import { gateApproval, inboxOf, pushEntry } from './inbox-entries.ts';
import { MERGE, pushTo, sharedWorld } from './shared-world.ts';

const world = sharedWorld({ policy: { promotion: { cleanMerges: 100 } } });

const WRITES = [
  'the approval record',
  "the inbox branch's deletion",
  'the verification record',
  'the intent',
  'the merge',
  'the merge record',
  'the note',
  'the cache',
].map((name, index) => ({ name, match: { write: true, user: 'executor', nth: index + 1 } }));

async function approvedAtGate() {
  const mr = await world.greenMr();
  await pushEntry(world, 'flow', gateApproval(world, mr));
  return mr;
}

function answeredWith(fault, env = {}) {
  return async (match, held = world.executorEnv) => {
    const rule = world.gitlab.fail(match, fault);
    await world.sweep({ env: { ...held, ...env } }).catch(() => {});
    return rule;
  };
}

async function killedAfter(match, held = world.executorEnv) {
  const env = { ...process.env, ...held };
  const child = spawn(process.execPath, [CLI, 'merge', world.projectUrl], { env, stdio: 'ignore' });
  const rule = world.gitlab.after(match, () => child.kill('SIGKILL'));
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  return rule;
}

it('makes exactly these writes when nothing fails', async () => {
  await approvedAtGate();
  await world.sweep();
  expect(world.gitlab.writes()).toHaveLength(WRITES.length);
});

const ANSWERS = [
  ['a 502 although it landed', answeredWith({ with: 502, when: 'after' })],
  ['a 429', answeredWith({ with: 429, retryAfter: 0 })],
  ['a timeout although it landed', answeredWith({ with: 'hang', when: 'after' }, { PERMIT_TIMEOUT: '2' })],
] as const;

/** The merge meets every fault, and one other write each. `FAULTS=all` tries each with each. */
const writesFor = (fault: number) =>
  WRITES.filter(
    ({ name }, index) => process.env.FAULTS === 'all' || name === 'the merge' || index === [3, 5, 0, 6][fault],
  );

describe.each([
  ['killed', killedAfter, writesFor(0)] as const,
  ...ANSWERS.map(([name, interrupt], index) => [name, interrupt, writesFor(index + 1)] as const),
])('%s', (_fault, interrupt, writes) => {
  it.each(writes)('at $name, the next run completes the work once', async ({ match }) => {
    const mr = await approvedAtGate();
    expect((await interrupt(match)).hits).toBe(1);
    world.gitlab.clearRules();
    expect((await world.sweep()).failures).toEqual([]);

    const merges = world.gitlab.writes().filter(({ path, status }) => MERGE.path.test(path) && status !== 429);
    expect([mr.merged, merges.length, await inboxOf(world)]).toEqual([true, 1, []]);
    expect(mr.notes().map(({ body }) => body)).toEqual([expect.stringContaining('merged after approval')]);
    expect(await world.trailOf(mr)).toEqual(['approval', 'verification', 'merge_intent', 'merge']);
  });
});

const TRAINS = { merge_pipelines_enabled: true, merge_trains_enabled: true };
const REBASE = { method: 'PUT', path: '/rebase' };
const JOIN = { method: 'POST', path: /merge_trains\/merge_requests\/\d+$/ };
const LEAVE = { method: 'POST', path: '/cancel_merge_when_pipeline_succeeds' };

const QUEUE = {
  settings: { merge_method: 'ff' },
  async before(mr) {
    await world.commit({ [`docs/${mr.iid}.md`]: 'Moved\n' });
    await world.runPipeline();
  },
  after: (mr) => mr.runPipeline(),
  once: /^added \d+ commit/,
  ends: ['rebase', 'merge_intent', 'merge'],
};
const RIDE = {
  settings: TRAINS,
  after: (mr) => mr.finishTrain(),
  once: /a merge train$/,
  ends: ['merge_intent', 'merge'],
};
const HELD = {
  settings: TRAINS,
  async before(mr) {
    await world.sweep();
    await mr.edit({ labels: ['hold'] }, 'reviewer');
  },
  once: /^removed this merge request/,
  ends: ['merge_intent', 'merge_abandoned'],
};
const ledgerWrite = (nth: number) => ({ ...pushTo('permit/ledger'), nth });
const LATER_WRITES = [
  { name: 'the rebase', match: REBASE, ...QUEUE },
  { name: 'joining a train', match: JOIN, ...RIDE },
  { name: 'leaving a train', match: LEAVE, ...HELD },
  { name: 'the rebase record', match: ledgerWrite(3), ...QUEUE },
  { name: 'the intent to join a train', match: ledgerWrite(3), ...RIDE },
  { name: 'the record of leaving a train', match: ledgerWrite(2), ...HELD },
];

/** By default each call is cut off by a kill, and joining a train by a lost answer too. */
const LATER_FAULTS = [['killed', killedAfter] as const, ...ANSWERS].slice(
  0,
  process.env.FAULTS === 'all' ? undefined : 2,
);
describe.each(LATER_FAULTS.map((fault, index) => [...fault, index] as const))('%s', (_fault, interrupt, fault) => {
  const isSampled = (index: number) =>
    process.env.FAULTS === 'all' || (fault === 0 ? index < 3 : fault === 1 && index === 1);
  it.each(LATER_WRITES.filter((_, index) => isSampled(index)))(
    'at $name, the next run goes on, and does it once',
    async ({ match, settings, before, after, once, ends }: any) => {
      const usual = { ...world.project.settings };
      onTestFinished(() => void Object.assign(world.project.settings, usual));
      Object.assign(world.project.settings, settings);
      const mr = await world.greenMr();
      await mr.approve();
      await before?.(mr);
      expect((await interrupt(match, world.queueEnv)).hits).toBe(1);
      world.gitlab.clearRules();
      const sweep = async () => expect((await world.sweep({ env: world.queueEnv })).failures).toEqual([]);
      await sweep();
      if (after) await after(mr).then(sweep);

      expect(mr.systemNotes().filter(({ body }) => once.test(body))).toHaveLength(1);
      expect([mr.notes().length, mr.merged, mr.car]).toEqual([1, ends.includes('merge'), undefined]);
      expect((await world.trailOf(mr)).filter((type) => /^(rebase|merge)/.test(type))).toEqual(ends);
    },
  );
});
