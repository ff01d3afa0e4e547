import { describe, expect, it } from 'vitest';
import { present } from '../../../src/core/model/evidence.ts';
import { makeVerdict } from '../../../src/core/model/verdict.ts';
import { renderNote } from '../../../src/core/render/note.ts';
import { renderVerification } from '../../../src/core/render/terminal.ts';
import { BASE, HEAD, judge, minute, pushedBy, REQUESTER } from './judge.ts';

const red = { commit: BASE, jobs: ['test'], since: minute(0) };
const bothFail = { pipeline: 'failed', basePipeline: 'failed' };
const verdict = (verifier: string, outcome, evidence = []) => ({
  verdicts: {
    [verifier]: present(makeVerdict(verifier, { outcome, detail: 'so', evidence }), HEAD, { name: 'job verify' }),
  },
});

it.each<[string, object, string, string]>([
  ['its own tests fail', { pipeline: 'failed' }, 'fix', 'Fix the failing tests, and push.'],
  ['it claimed nothing of them', { pipeline: 'failed', claims: ['only_touches: src/**'] }, 'fix', 'failing tests'],
  ['one failure is new beside the base’s', { ...bothFail, tests: ['adds', 'pays'] }, 'fix', 'Fix the'],
  ['a claim misdescribes it', { claims: ['docs_only'] }, 'correct_claim', 'Correct the claim docs_only'],
  ['it cannot edit that claim', { claims: [{ claim: 'docs_only', standing: true }] }, 'fix', 'contradicts docs_only'],
  ['both its tests and a claim are wrong', { pipeline: 'failed', claims: ['docs_only'] }, 'fix', 'failing tests'],
  ['the base fails and is the tip', bothFail, 'wait', 'Wait until main is mended'],
  ['main has moved on and is still red', { ...bothFail, request: { behind: true, branch: { red } } }, 'wait', 'main'],
  ['main has been mended since', { ...bothFail, request: { behind: true, branch: {} } }, 'rebase', 'Rebase on main'],
  ['the base is still running', { pipeline: 'failed', basePipeline: 'running' }, 'wait', "base's pipeline"],
  [
    'the test is a known flake',
    { pipeline: 'failed', tests: ['adds'], request: { flakes: ['failed: shop › adds'] } },
    'retry',
    'Retry job test',
  ],
  ['a verifier says FAIL', verdict('upgrade', 'FAIL'), 'fix', 'upgrade verifier'],
  ['a verifier broke', verdict('perf', 'BROKEN'), 'retry', 'Retry job verify'],
  ['proof broke on a test that fails on main too', { ...bothFail, ...verdict('proof', 'BROKEN') }, 'wait', 'main'],
])('when %s', (_, state, step, next) => {
  expect(judge(state)).toMatchObject({ decision: 'blocked', unblock: { step }, next: expect.stringContaining(next) });
});

it('lists the faults of the change, and not those of the base', () => {
  const { unblock } = judge({ ...bothFail, tests: ['adds', 'pays'] });
  expect(unblock?.faults.map(({ message }) => message)).toEqual(['failed: shop › pays']);
});

it('mentions only an agent, only when it is blocked, and only when asked to', () => {
  const notes = [
    renderNote(judge({ pipeline: 'failed' }), { mention: true }),
    renderNote(judge({ pipeline: 'failed' })),
    renderNote(judge(), { mention: true }),
    renderNote(judge({ pipeline: 'failed', request: pushedBy(REQUESTER) }), { mention: true }),
  ];
  expect(notes.map((note) => note.match(/@\w+/)?.[0])).toEqual(['@agent', undefined, undefined, undefined]);
});

describe('where to look', () => {
  const lines = (total: number) => Array.from({ length: total }, (_, at) => `value${at} = ${at}`).join('\n');
  const survivor = { kind: 'survived', file: 'src/cart.py', line: 7, fault: '- a > b\n+ a >= b' };
  const state = {
    level: 'hands_off',
    files: {
      'src/cart.py': ['', lines(60)],
      'src/auth/jwt.py': ['ttl = 1', 'ttl = 2'],
      'tests/test_cart.py': [
        'def test_total():\n    assert total() == 120',
        'def test_total():\n    assert total() == 100',
      ],
    },
    unrun: [3, 4, 5, 9],
    ...verdict('proof', 'UNSURE', [survivor, { ...survivor, kind: 'caught', line: 8 }]),
  };
  const firstScreen = (note: string) => note.slice(0, note.indexOf('<details>'));

  it('opens the note, with a link to each line, and the terminal names the same', () => {
    const held = judge(state);
    const [note, terminal] = [firstScreen(renderNote(held)), renderVerification(held, false)];
    for (const place of [
      'src/cart.py:3-5',
      'src/cart.py:9',
      'src/cart.py:7',
      'src/auth/jwt.py:1',
      'tests/test_cart.py:2',
    ]) {
      expect(note).toContain(
        `[\`${place}\`](https://gitlab.example/acme/shop/-/blob/${HEAD}/${place.replace(':', '#L')})`,
      );
      expect(terminal).toContain(place);
    }
    for (const shown of [note, terminal]) expect(shown).toMatch(/adds 61 product lines.*a > b → a >= b/s);
    expect(note).not.toContain('cart.py:8');
  });

  it('stays on one screen however much there is', () => {
    const many = Array.from({ length: 40 }, (_, at) => [`src/auth/jwt${at}.py`, ['', lines(9)]]);
    const flooded = {
      ...state,
      files: { ...state.files, ...Object.fromEntries(many) },
      ...verdict('proof', 'UNSURE', Array(30).fill(survivor)),
    };
    expect(
      firstScreen(renderNote(judge(flooded)))
        .split('\n')
        .filter(Boolean).length,
    ).toBeLessThanOrEqual(22);
  });
});
