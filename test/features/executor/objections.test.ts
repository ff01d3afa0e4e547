import { expect, it } from 'vitest';
import { permit } from '../../kit/cli.ts';
import { codesOf, pushTo, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off' });
let pages = 0;
const docsMr = (more = {}) =>
  world.greenMr({ files: { [`docs/page${++pages}.md`]: '# Page\n' }, claims: ['docs_only'], ...more });

it('waits on each kind of objection, and merges once it is lifted', async () => {
  const requests = [
    await docsMr(),
    await docsMr({ labels: ['do-not-merge'] }),
    await docsMr({ title: 'WIP: DO NOT MERGE' }),
    await docsMr(),
  ];
  const [threaded, labelled, titled, asked] = requests;
  const thread = await threaded.startThread('This charges customers twice.');
  await asked.setReviewers(['reviewer']);
  const control = await docsMr({ title: 'Hold timer fix', labels: ['blocked-users page'] });
  await control.startThread('Consider a shorter name.', world.addUser('linter', { bot: true }));
  await control.comment('Nice.');

  const report = await world.sweep();
  expect(requests.map((mr) => codesOf(report, mr))).toEqual([
    ['open_thread'],
    ['hold_label'],
    ['hold_title'],
    ['review_pending'],
  ]);
  expect([control, ...requests].filter(({ merged }) => merged)).toEqual([control]);
  const { stdout } = await permit(['verify', threaded.url, '--json'], { env: world.executorEnv });
  expect(JSON.parse(stdout)).toMatchObject({ decision: 'wait', reasons: [{ code: 'open_thread' }] });
  expect((await world.sweep()).visited).toEqual([]);

  thread.resolve();
  await labelled.edit({ labels: [] }, 'reviewer');
  await titled.edit({ title: 'Add a page' }, 'reviewer');
  asked.review('reviewed');
  await world.sweep();
  expect(requests.map(({ merged }) => merged)).toEqual([true, true, true, true]);
});

it('notices a new thread, and that it was the agent who resolved it', async () => {
  const mr = await docsMr({ by: 'otherAgent' });
  await world.sweep();
  const thread = await mr.startThread('Wrong price.');
  expect(visitOf(await world.sweep(), mr).decision).toBe('wait');
  thread.resolve('otherAgent');
  expect(visitOf(await world.sweep(), mr).reasons[0].message).toContain('resolved by other-agent');
  thread.reopen();
  thread.resolve();
  expect(visitOf(await world.sweep(), mr).decision).toBe('needs_approval');
});

it.each(['label', 'reopened thread'])(
  'looks once more, for a %s that comes as the intent is recorded',
  async (kind) => {
    const mr = await docsMr();
    const thread = await mr.startThread('Is this right?');
    thread.resolve();
    const object = () => (kind === 'label' ? mr.edit({ labels: ['hold'] }, 'reviewer') : thread.reopen());
    world.gitlab.after({ ...pushTo('permit/ledger'), nth: 2 }, object);
    expect(visitOf(await world.sweep(), mr)).toMatchObject({ merged: false, held: expect.stringContaining('changed') });
    expect(visitOf(await world.sweep(), mr).decision).toBe('wait');
  },
);

it("does not let a Developer approve over a Maintainer's request for changes", async () => {
  const mr = await docsMr();
  mr.review('requested_changes', 'maintainer');
  await mr.approve('reviewer');
  await world.sweep();
  expect([mr.merged, mr.notes()[0].body]).toEqual([false, expect.stringContaining('only they can clear')]);
  await mr.approve('maintainer');
  await world.sweep();
  expect(mr.merged).toBe(true);
});

it("asks for a person when the agent drops a person's label, title or reviewer", async () => {
  const [labelled, titled, asked, own] = [await docsMr(), await docsMr(), await docsMr(), await docsMr()];
  await labelled.edit({ labels: ['do-not-merge'] }, 'reviewer');
  await titled.edit({ title: "Don't merge: a page" }, 'reviewer');
  await asked.setReviewers(['reviewer']);
  await own.edit({ labels: ['wip'], title: 'WIP: a page' });
  for (const mr of [labelled, titled, own]) await mr.edit({ labels: ['docs'], title: 'Add a page' });
  await asked.setReviewers([], 'agent');
  const report = await world.sweep();
  expect([labelled, titled, asked, own].flatMap((mr) => codesOf(report, mr))).toEqual([
    'mark_lifted',
    'mark_lifted',
    'mark_lifted',
    'hands_off',
  ]);
});
