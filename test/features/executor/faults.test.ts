import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { CLI } from '../../kit/cli.ts';
import { gateApproval, inboxOf, pushEntry } from './inbox-entries.ts';
import { MERGE, sharedWorld } from './shared-world.ts';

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
  return async (match) => {
    const rule = world.gitlab.fail(match, fault);
    await world.sweep({ env: { ...world.executorEnv, ...env } }).catch(() => {});
    return rule;
  };
}

async function killedAfter(match) {
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...world.executorEnv };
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

/** All but the merge and the note are pushes, so they share out the answers. `FAULTS=all` tries each with each. */
const writesFor = (answer: number) =>
  WRITES.filter(({ name }, index) => process.env.FAULTS === 'all' || /merge$|note/.test(name) || index % 3 === answer);

describe.each([
  ['killed', killedAfter, WRITES] as const,
  ...ANSWERS.map(([name, interrupt], index) => [name, interrupt, writesFor(index)] as const),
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
