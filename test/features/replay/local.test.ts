import { describe, expect, it } from 'vitest';
import { renderReplay } from '../../../src/features/replay/render/report.ts';
import { replay } from '../../../src/features/replay/run.ts';
import { permit } from '../../kit/cli.ts';
import { bareRepo } from '../../kit/ledger.ts';
import { makeRepo, tempDir } from '../../kit/repo.ts';
import { historyOf, policyWith, type Staged } from './history.ts';

let made = 0;
const times = (length: number, each: () => Staged) => Array.from({ length }, each);
const docs = (more: Partial<Staged> = {}) => ({ files: { [`docs/${++made}.md`]: `Page ${made}\n` }, ...more });
const code = () => ({ files: { [`src/part${++made}.py`]: `value = ${made}\n` } });
const quick = policyWith({ promotion: { cleanMerges: 1 } });
const levelsOf = ({ changes }) => changes.map(({ level }) => level);
const textOf = (report) => renderReplay(report, { colour: false, everyChange: true });

it('prints the fixed JSON, and writes nothing to the repository', async () => {
  const { repo, git, commits } = historyOf(times(8, docs));
  const state = () => [git('for-each-ref'), git('count-objects', '-v')];
  const before = state();
  const result = await permit(['replay', '--repo', repo, '--json']);
  expect(result).toMatchObject({ code: 0, stderr: '' });
  expect(result.json()).toMatchObject({
    schema: 'permit-replay/1',
    changes: commits.map((commit) => ({ commit, author: 'agent', categories: ['docs'], guards: [] })),
    levels: [{ agent: 'agent', category: 'docs', level: 'hands_off' }],
    approvalsSaved: 2,
  });
  expect(levelsOf(result.json()).slice(2, 7).join()).toBe('assisted,supervised,supervised,supervised,hands_off');
  expect(state()).toEqual(before);
});

it('takes the last commits, across batches, and reports its progress', async () => {
  const { repo, commits } = historyOf([...times(129, docs), { files: {} }, ...times(20, docs)]);
  const progress = [];
  const report = await replay({ repo, limit: 140, outcomes: false }, { onProgress: (step) => progress.push(step) });
  expect(report.changes.map(({ commit }) => commit)).toEqual(commits.slice(-140));
  expect(report.changes.map(({ categories }) => categories.length).indexOf(0)).toBe(119);
  expect(progress.map(({ done, total }) => [done, total])).toEqual(report.changes.map((_, at) => [at + 1, 140]));
});

it('says which claims it assumed for lack of CI, and can leave them unverified', async () => {
  const { repo } = historyOf(times(4, code));
  const upper = await replay({ repo, policy: quick });
  expect(upper).toMatchObject({ approvalsSaved: 2, evidence: { missing: 4 } });
  expect(textOf(upper)).toMatch(/Up to 2 of 4 changes \(50%\).*Assumed, not checked: tests_pass in 4 changes/s);
  const floor = await replay({ repo, policy: quick, assumeCi: false });
  expect(floor).toMatchObject({ approvalsSaved: 0, levels: [{ level: 'assisted' }] });
  expect(textOf(floor)).toContain('the figure is a floor');
});

it('demotes for a written claim that is false, but not for a required one that nobody wrote', async () => {
  const policy = policyWith({ promotion: { cleanMerges: 1 }, categories: { docs: { requires: ['docs_only'] } } });
  const mixed = (message: string) => ({ files: { ...docs().files, ...code().files }, message });
  const { repo } = historyOf([
    docs(),
    docs(),
    mixed('Unclaimed'),
    docs(),
    mixed('Claimed\n\n## Claims\n- docs_only'),
    docs(),
  ]);
  const report = await replay({ repo, policy });
  const falseClaim = (written: boolean) => ({ claim: 'docs_only', verdict: 'contradicted', written });
  expect(report.changes.slice(2)).toMatchObject([
    { decision: 'blocked', claims: [falseClaim(false), { claim: 'tests_pass' }] },
    { decision: 'ready', level: 'hands_off' },
    { decision: 'blocked', claims: [falseClaim(true)], obstacle: { code: 'contradicted', about: 'docs_only' } },
    { decision: 'needs_approval', level: 'assisted' },
  ]);
});

it('names the guard or the ceiling that made a person necessary', async () => {
  const test = (lines: string) => ({ files: { 'tests/test_cart.py': `def test_total():\n${lines}` } });
  const ci = () => ({ files: { '.gitlab/ci/deploy.yml': `stages: [s${++made}]\n` } });
  const { repo } = historyOf([
    test('    assert total() == 1\n    assert tax() == 2\n'),
    test('    assert total() == 1\n'),
    ...times(4, ci),
  ]);
  const report = await replay({ repo, policy: quick });
  expect(report.changes[1]).toMatchObject({ guards: [{ guard: 'tests_weakened', file: 'tests/test_cart.py' }] });
  expect(report.approvalsSaved).toBe(0);
  expect(textOf(report)).toMatch(/4 {2}the ceiling is below hands_off.*\n +ci 4\n.*\n.*\n +tests_weakened 1/);
});

it('follows a script that package.json starts to call', async () => {
  const manifest = (version: string, test: string) => ({
    'package.json': JSON.stringify({ version, scripts: { test } }),
  });
  const edit = () => ({ files: { 'tools/prepare.sh': `echo ${++made}\n` } });
  const { repo } = historyOf([
    { files: { '.gitlab-ci.yml': 'test:\n  script: npm test\n', ...manifest('1.0.0', 'jest'), ...edit().files } },
    { files: manifest('1.0.1', 'jest') },
    edit(),
    { files: manifest('1.0.1', 'sh tools/prepare.sh && jest') },
    edit(),
  ]);
  const { changes } = await replay({ repo, outcomes: false });
  expect(changes[2].guards).toEqual([]);
  expect(changes[4].guards).toMatchObject([{ guard: 'evidence_changed', file: 'tools/prepare.sh' }]);
});

it("counts only the policy's agents, by name or by a forge's private address", async () => {
  const authors = [
    'renovate[bot] <bot@example.com>',
    'Duo <77-duo@users.noreply.gitlab.com>',
    'person <p@example.com>',
  ];
  const { repo } = historyOf(authors.map((author) => docs({ author })));
  const policy = policyWith({ agents: { 'renovate[bot]': { accounts: ['Renovate[bot]'] }, duo: { accounts: [77] } } });
  const agentsOf = async (more = {}) => (await replay({ repo, policy, ...more })).changes.map(({ agent }) => agent);
  expect(await agentsOf()).toEqual(['renovate[bot]', 'duo', undefined]);
  expect(await agentsOf({ allAuthors: true })).toEqual(['renovate[bot]', 'Duo', 'person']);
  const nobody = await replay({ repo, policy: policyWith({ agents: { other: { accounts: ['other'] } } }) });
  expect(textOf(nobody)).toContain("None is the work of the policy's agents");
});

it('keeps odd names and control characters as text', async () => {
  const odd = () => docs({ author: '__proto__ <a@example.com>', message: 'Clear \u001b[2J the screen' });
  const { repo } = historyOf([...times(3, odd), docs({ author: 'constructor <c@example.com>' })]);
  const report = await replay({ repo, policy: quick });
  expect(report).toMatchObject({ approvalsSaved: 1, levels: [{ agent: '__proto__' }, { agent: 'constructor' }] });
  expect(textOf(report)).not.toContain('\u001b');
});

it('finds a hands-off merge that was reverted, and demotes from the revert on', async () => {
  const { dir, git, commit } = makeRepo();
  const [, kept, bad] = times(4, docs).map(({ files }) => commit(files));
  commit(docs().files, `Only words\n\nThis reverts commit ${kept}.`);
  git('revert', '--no-edit', bad!);
  const revert = git('rev-parse', 'HEAD');
  const report = await replay({ repo: dir, policy: quick });
  expect(report.revertedHandsOff).toEqual([bad]);
  expect(report.changes.flatMap(({ revertedBy }) => revertedBy ?? [])).toEqual([revert]);
  expect(levelsOf(report).slice(-2)).toEqual(['hands_off', 'assisted']);
  expect(textOf(report)).toContain(`1 would have merged hands-off:\n  ${bad!.slice(0, 8)}`);
});

it("takes a merge commit as one change, by its branch's author", async () => {
  const { dir, git, write } = makeRepo();
  const mergeWorkOf = (...names: string[]) => {
    git('switch', '-C', 'work');
    for (const name of names) {
      write(docs().files);
      git('add', '--all');
      git('commit', '-m', 'Work', `--author=${name} <${name}@example.com>`);
    }
    git('switch', 'main');
    git('merge', '--no-ff', 'work', '-m', "Merge branch 'work' into 'main'\n\nA page\n\nSee merge request a/b!7");
  };
  mergeWorkOf('agent', 'agent');
  mergeWorkOf('person', 'agent');
  const { changes } = await replay({ repo: dir, limit: 2 });
  expect(changes).toMatchObject([
    { author: 'agent', title: 'A page', mr: 7, obstacle: { code: 'level' } },
    { author: 'agent', obstacle: { code: 'second_pusher' } },
  ]);
});

it('does not judge the commit where a shallow clone ends', async () => {
  const [{ repo, commits }, clone] = [historyOf(times(5, docs)), bareRepo()];
  clone.git('fetch', '--depth=3', `file://${repo}`, 'main:main');
  expect(await replay({ repo: clone.gitDir })).toMatchObject({
    changes: [{ commit: commits[3] }, { commit: commits[4] }],
    unread: [{ change: commits[2]!.slice(0, 8), reason: expect.stringContaining('--unshallow') }],
  });
});

it('shows what observe mode would save once it is switched off', async () => {
  const policy = policyWith({ mode: 'observe', promotion: { cleanMerges: 1 } });
  expect(await replay({ repo: historyOf(times(3, docs)).repo, policy })).toMatchObject({ approvalsSaved: 1 });
});

describe('a wrong call', () => {
  it.each([
    [{ limit: 0 }, '--limit'],
    [{ url: 'acme/shop', repo: '.' }, 'not both'],
    [{ repo: tempDir() }, 'git repository'],
    [{ repo: bareRepo().gitDir }, 'HEAD'],
  ])('%j names its cause', async (options, cause) => {
    await expect(replay(options)).rejects.toThrow(cause);
  });
});
