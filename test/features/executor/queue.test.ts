import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { longTest } from '../../kit/long.ts';
import { failing, testJob } from '../../kit/scenario.ts';
import { codesOf, sharedWorld, visitOf } from './shared-world.ts';

const world = sharedWorld({ earned: 'hands_off', files: { 'src/wide.py': `a = 1\n${'\n'.repeat(9)}z = 1\n` } });
const sweep = () => world.sweep({ env: world.queueEnv });
const rebases = () => world.gitlab.writes().filter(({ path }) => path.endsWith('/rebase'));
let moves = 0;
const moveTarget = (path = `src/moved${++moves}.py`) =>
  world.commit({ [path]: `m = ${moves}\n` }, { jobs: [testJob()] });
const method = (merge_method: string) => beforeEach(() => void Object.assign(world.project.settings, { merge_method }));

describe('on a fast-forward project', () => {
  method('ff');

  it('merges three ready requests in order, one rebase each, keeping the level and the approval', async () => {
    const all = [await world.greenMr(), await world.greenMr({ by: 'otherAgent' }), await world.greenMr()];
    const [, approved, last] = all;
    await approved.approve();
    const first = await sweep();
    expect([visitOf(first, last).held, first.expecting]).toEqual([`it is queued behind !${approved.iid}`, true]);
    expect(visitOf(await sweep(), last)).toBeUndefined();
    for (const mr of [approved, last]) {
      expect((await mr.runPipeline()).state.user.username).toBe('rebaser');
      await sweep();
    }
    expect(rebases().map(({ user }) => user)).toEqual(['rebaser', 'rebaser']);
    expect((await world.records()).filter(({ type }) => type === 'merge').slice(-3)).toMatchObject([
      { body: { mr: all[0].iid, clean: true } },
      { body: { mr: approved.iid, clean: true, level: 'assisted', approvals: [expect.any(Number)] } },
      { body: { mr: last.iid, clean: true, approvals: [], commit: world.tip() } },
    ]);
  });

  it('moves on when a rebased request fails, and demotes nobody for it', async () => {
    const [broken, next] = [await world.greenMr(), await world.greenMr()];
    await moveTarget();
    await sweep();
    await broken.runPipeline({ jobs: [testJob([failing('totals the cart')])] });
    const report = await sweep();
    expect([visitOf(report, broken).decision, await world.levelOf('backend')]).toEqual(['blocked', 'hands_off']);
    expect(report.actions).toContainEqual(expect.objectContaining({ action: 'rebase', mr: next.iid }));
  });

  it("passes on GitLab's reason when it cannot rebase, and does not keep asking", async () => {
    const mr = await world.greenMr();
    world.protect(mr.branch, { push: 30 });
    await moveTarget();
    await sweep();
    await sweep();
    expect([rebases().length, mr.notes()[0].body]).toEqual([1, expect.stringContaining('protected from force push')]);
  });

  it.each([
    ['a Maintainer', () => world.token('executor'), 'above Developer'],
    ['an expired token', () => 'glpat-expired', 'may have expired'],
    ['no account', () => '', 'need_rebase'],
  ])('rebases nothing as %s, and says why', async (_name, token, told) => {
    const mr = await world.greenMr();
    await moveTarget();
    const report = await world.sweep({ env: { ...world.executorEnv, PERMIT_REBASE_TOKEN: token() } });
    expect([rebases(), visitOf(report, mr).held]).toEqual([[], expect.stringContaining(told)]);
  });
});

describe('with merge commits', () => {
  method('merge');

  it("tests hands-off code on the target's code, and falls back after losing two rebases", async () => {
    const mr = await world.greenMr();
    for (const expected of [1, 2, 2]) {
      expect(mr.merged).toBe(false);
      await moveTarget();
      await sweep();
      expect(rebases()).toHaveLength(expected);
      if (!mr.merged) await mr.runPipeline();
    }
    expect(mr.merged).toBe(true);
  });

  longTest('rebases for neither new docs, merged results that hold the target, nor an approved change', async () => {
    const approved = await world.greenMr({ by: 'otherAgent' });
    const tested = await world.greenMr();
    await moveTarget();
    await tested.runPipeline({ kind: 'merged_results' });
    await moveTarget('docs/news.md');
    await sweep();
    await approved.approve();
    await sweep();
    expect([rebases(), tested.merged, approved.merged]).toEqual([[], true, true]);
  });

  it.each([
    ['far from its own lines, and merges it', 'a = 1\n', 'a = 2\n', []],
    ['beside its own lines, and asks a person about the new patch', '\nz = ', 'y = 1\nz = ', ['second_pusher']],
  ])('updates one whose file the target changed %s', async (_name, from, to, codes) => {
    const wide = await world.readFile('src/wide.py');
    const mr = await world.greenMr({ files: { 'src/wide.py': `${wide}last${++moves} = 1\n` } });
    await world.commit({ 'src/wide.py': wide.replace(from, to) }, { jobs: [testJob()] });
    await sweep();
    await mr.runPipeline();
    expect(codesOf(await sweep(), mr)).toEqual(codes.length > 0 ? codes : ['hands_off']);
  });

  it('lets a reviewer who rebased approve, but not one who changed the patch', async () => {
    const [rebased, changed] = [await world.greenMr({ by: 'otherAgent' }), await world.greenMr({ by: 'otherAgent' })];
    await changed.push({ 'src/extra.py': 'e = 1\n' }, { by: 'reviewer' });
    await moveTarget();
    for (const mr of [rebased, changed]) {
      await mr.rebase('reviewer');
      await mr.runPipeline();
      await mr.approve('reviewer');
    }
    const report = await sweep();
    expect([rebased.merged, visitOf(report, changed).reasons[0].message]).toEqual([
      true,
      expect.stringContaining('they pushed to this merge request'),
    ]);
  });

  it('still knows of a second pusher whose branch it was cut from, after a rebase', async () => {
    const theirs = await world.commit({ 'src/theirs.py': 't = 1\n' }, { by: 'reviewer', branch: 'theirs' });
    await world.commit({ 'src/own.py': 'o = 1\n' }, { by: 'agent', branch: 'cut', parent: theirs });
    const mr = await world.greenMr({ branch: 'cut' });
    await moveTarget();
    await mr.rebase('agent');
    await mr.runPipeline();
    expect(codesOf(await sweep(), mr)).toContain('second_pusher');
  });
});

describe('where the pipeline reaches into another project', () => {
  let other: Awaited<ReturnType<typeof world.addProject>>;
  beforeAll(async () => {
    other = await world.addProject({ path: 'acme/ci', files: { 'base.yml': 'test: { script: x }\n' } });
  });
  const admit = () => other.project.members.set(world.user('rebaser'), 30);

  it('spoils no pipeline with a trigger that the account may not start', async () => {
    Object.assign(world.project.settings, { merge_method: 'merge' });
    admit();
    for (const merge of [40, 30]) {
      other.protect('main', { merge });
      const mr = await world.greenMr();
      const pipeline = await mr.runPipeline({ jobs: [testJob(), { name: 'e2e', child: [] }] });
      pipeline.job('e2e').downstream = other.basePipeline.state;
      await moveTarget();
      const told = merge === 40 ? 'the job e2e triggers' : 'being rebased';
      expect([visitOf(await sweep(), mr).held, rebases().length]).toEqual([
        expect.stringContaining(told),
        Number(merge === 30),
      ]);
      await mr.close();
    }
  });

  it('rebases only once the account can read the included file', async () => {
    Object.assign(world.project.settings, { merge_method: 'ff' });
    other.project.members.delete(world.user('rebaser'));
    await world.commit(
      { '.gitlab-ci.yml': 'include: [{ project: acme/ci, file: base.yml }]\n' },
      { jobs: [testJob()] },
    );
    const mr = await world.greenMr();
    await moveTarget();
    expect([visitOf(await sweep(), mr).held, rebases()]).toEqual([expect.stringContaining('access denied'), []]);
    admit();
    await sweep();
    expect(rebases()).toHaveLength(1);
  });
});
