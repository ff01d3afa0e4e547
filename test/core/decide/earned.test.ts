import { describe, expect, it } from 'vitest';
import { gradeOf } from '../../../src/core/decide/entries.ts';
import { lotOf } from '../../../src/core/decide/spot-check.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { asRecords, entries, testKey } from '../../kit/ledger.ts';
import { AGENT, approval, judge, REVIEWER } from './judge.ts';

const lines = (count: number, line = (n: number) => `value${n} = ${n}`) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join('');
const CODE = { 'src/cart.py': ['total = 1\n', 'total = 2\n'] };
const COMMENT = { 'src/cart.py': ['total = 1\n', '# The sum.\ntotal = 1\n'] };
const GUIDE = { 'docs/cart.md': [undefined, lines(50)] };

function credits(given) {
  const judged = judge(given);
  return Object.fromEntries(gradeOf(judged, judged.policy).categories.map(({ name, credit }) => [name, credit]));
}

describe('what a merge earns', () => {
  it.each([
    ['a changed statement', CODE, { backend: 1 }],
    ['a comment', COMMENT, { backend: 0 }],
    ['formatting', { 'src/cart.py': ['total=1\n', 'total = 1\n'] }, { backend: 0 }],
    [
      'a statement padded with comments',
      { 'src/a.py': [undefined, `${lines(40, () => '# x')}a = 1\n`] },
      { backend: 1 },
    ],
    ['a deletion', { 'src/a.py': [lines(30), lines(5)] }, { backend: 25 }],
    ['a comment in a language that we do not parse', { 'src/a.c': ['int a;\n', '// A.\nint a;\n'] }, { backend: 0 }],
    ['code in that language', { 'src/a.c': ['int a;\n', 'int a = 1;\n'] }, { backend: 1 }],
    ['code about money', { 'src/tax.py': ['a = 1\n', 'a = 2\n'] }, { payments: 1 }],
    ['only its test', { 'tests/test_tax.py': [undefined, 'def test_a():\n    assert a\n'] }, { payments: 0 }],
    ['a style sheet', { 'web/site.css': ['a{}\n', 'b{}\n'] }, { frontend: 0 }],
    ['docs beside a comment', { ...COMMENT, ...GUIDE }, { backend: 0, docs: 50 }],
    ['a lockfile', { 'go.sum': [undefined, lines(300)] }, { dependencies: 1 }],
  ])('%s', (_name, files, expected) => expect(credits({ files })).toEqual(expected));

  it('is nothing when no person had to see it', () => {
    expect(credits({ level: 'hands_off' })).toEqual({ backend: 0 });
    expect(credits({ level: 'supervised', request: { approvals: [approval()] } })).toEqual({ backend: 1 });
  });

  it.each([
    ['a person', [{ ...REVIEWER, bot: false }], false],
    ['a bot', [{ ...REVIEWER, bot: true }], true],
    ['the agent itself', [{ ...AGENT, bot: false }], true],
  ])('after a revision that followed a word from %s', (_name, revisedAfter, clean) => {
    const review = { labels: [], comments: [], changeRequests: [], pending: [], lifted: [], revisedAfter };
    expect(judge({ request: { review } }).clean).toBe(clean);
  });
});

describe('the record', () => {
  const merges = (...sizes) =>
    sizes.map((credit, n) => entries.merge(n + 1, { categories: [{ name: 'backend', ceiling: 'hands_off', credit }] }));
  const stands = (...list) => {
    const standing = standingOf(asRecords(list));
    return [standing.levelOf('coder', 'backend'), standing.largestApproved('coder', 'backend')];
  };

  it('counts only merges with credit, and keeps the largest, at the ceiling too', () => {
    expect(stands(...merges(0, 0, 0, 0, 0, 0))).toEqual(['assisted', 0]);
    expect(stands(...merges(1, 9, 1, 1, 1, 1, 30, 2))).toEqual(['hands_off', 30]);
  });

  it('keeps the level that merges with no size earned', () =>
    expect(stands(...merges(...Array(6).fill(undefined)))).toEqual(['hands_off', 0]));

  it('forgets the size at a demotion, and takes none from an unclean merge', () => {
    const unclean = entries.merge(9, { ...merges(90)[0].body, mr: 9, clean: false });
    expect(stands(...merges(30), unclean)).toEqual(['assisted', 30]);
    expect(stands(...merges(30), entries.revert(1))).toEqual(['assisted', 0]);
  });
});

describe('how far a level goes', () => {
  const codes = (size: number, largest: number, path = 'src/a.py') =>
    judge({
      level: 'hands_off',
      files: { [path]: [undefined, lines(size)] },
      policy: { merge: { riskBudget: 1 } },
      standing: { largestApproved: () => largest },
    }).codes;

  it.each([
    [20, 0, 'hands_off'],
    [21, 3, 'beyond_record'],
    [60, 30, 'hands_off'],
    [61, 30, 'beyond_record'],
  ])('%i lines after %i: %s', (size, largest, code) => {
    expect([codes(size, largest), codes(size, largest, 'docs/a.md')]).toEqual([[code], [code]]);
  });

  const withCode = (more) =>
    judge({
      level: { backend: 'hands_off' },
      files: { ...CODE, ...GUIDE },
      ...more,
      standing: { largestApproved: () => 0, ...more.standing },
    });

  it('covers the docs that come with code', () => expect(withCode({}).codes).toEqual(['hands_off']));

  it.each([
    ['come with a comment', { files: { ...COMMENT, ...GUIDE } }],
    ['have a lower ceiling', { policy: { categories: { docs: { ceiling: 'assisted' } } } }],
    ['a Maintainer revoked', { standing: { isRevoked: (_agent, name) => name === 'docs' } }],
  ])('does not cover docs that %s', (_name, more) =>
    expect(withCode(more).reasons).toEqual([{ code: 'level', message: 'agent is assisted for docs' }]),
  );
});

describe('spot checks', () => {
  const check = (standing, more = {}) => judge({ level: 'hands_off', standing, ...more });
  const drawn = { lotOf: () => 0.09 };
  const earlier = (mr: number, file: string, agent = 'agent') => ({
    lotOf: () => 0.5,
    spotChecks: [{ mr, agent, categories: ['backend'], files: [file] }],
  });

  it('send a drawn request to a person, whose approval merges it', () => {
    expect(check(drawn)).toMatchObject({ codes: ['spot_check'], spotCheck: ['src/cart.py'] });
    expect(check(drawn, { request: { approvals: [approval()] } }).codes).toEqual(['approved']);
    expect(check({ lotOf: () => 0.1 }).codes).toEqual(['hands_off']);
    expect(check(drawn, { policy: { merge: { spotChecks: 0 } } }).codes).toEqual(['hands_off']);
  });

  it('do not show the lot while anything else is in the way', () => {
    expect(check(drawn, { request: { draft: true } })).toMatchObject({ codes: ['draft'], spotCheck: undefined });
    expect(check(drawn, { coverage: false })).toMatchObject({ codes: ['untested'] });
  });

  it('stay with a request, and follow its files to another', () => {
    expect(check(earlier(1, 'src/other.py')).codes).toEqual(['spot_check']);
    expect(check(earlier(7, 'src/cart.py')).codes).toEqual(['spot_check']);
    expect(check(earlier(7, 'src/other.py')).codes).toEqual(['hands_off']);
    expect(check(earlier(7, 'src/cart.py', 'other')).codes).toEqual(['hands_off']);
  });

  it('are answered for those files by the merge of either request', () => {
    const draws = [1, 2].map((mr) => entries.verification(mr, { spotCheck: ['a.py'] }));
    const owed = (...more) => standingOf(asRecords([...draws, ...more])).spotChecks.flatMap(({ files }) => files);
    expect([owed(), owed(entries.merge(3)), owed(entries.merge(2))]).toEqual([['a.py', 'a.py'], ['a.py', 'a.py'], []]);
  });

  it('draw one in ten, and another tenth under another key', () => {
    const draw = (key: string) =>
      Array.from({ length: 2000 }, (_, mr) => mr).filter((mr) => lotOf(signers[key], 42, mr) < 0.1);
    const signers = { one: testKey('one').signer, other: testKey('other').signer };
    const [one, other] = [draw('one'), draw('other')];
    expect(Math.abs(one.length - 200)).toBeLessThan(40);
    expect(one.filter((mr) => other.includes(mr)).length).toBeLessThan(40);
  });
});
