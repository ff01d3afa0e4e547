import { describe, expect, it } from 'vitest';
import { gradeOf, verificationEntry } from '../../../src/core/decide/entries.ts';
import { withRequiredChecks } from '../../../src/core/decide/standing-claims.ts';
import { readClaims } from '../../../src/core/formats/claims-section.ts';
import { proseClaims } from '../../../src/core/formats/description.ts';
import { foldTracks, inForce } from '../../../src/core/ledger/fold.ts';
import { verificationExitCode } from '../../../src/core/model/verification.ts';
import { approval, judge, minute, pushedBy, REQUESTER } from './judge.ts';

const SECTION = '\n\n## Claims\n\n- tests_pass';

/** A listed agent's backend change with this description. */
function saying(text: string, more: object = {}) {
  const claims = withRequiredChecks([...readClaims(text).claims, ...proseClaims(text)], ['tests_pass']);
  return judge({ claims, ...more });
}

describe('a contradicted statement', () => {
  it('needs a person, where a true one merges alone', () => {
    expect(saying(`No new dependencies.${SECTION}`, { level: 'hands_off' }).decision).toBe('ready');
    const held = saying(`Docs only.${SECTION}`, { level: 'hands_off' });
    expect(held).toMatchObject({ decision: 'needs_approval', codes: ['statement_contradicted'], clean: false });
    expect(held).toMatchObject({ demotes: false, endsStreak: true });
    expect(held.claims[1]).toMatchObject({ claim: 'docs_only', source: 'prose', words: 'Docs only.' });
    expect(verificationExitCode(held)).toBe(3);
  });

  it('merges with an approval, but not one given before it was written', () => {
    const editedAt = (at: number) =>
      saying('Docs only.', { request: { approvals: [approval()], editedAt: minute(at) } });
    expect([editedAt(15).decision, editedAt(25).decision]).not.toContain('blocked');
    expect(editedAt(15).codes).not.toContain('approval_refused');
    expect(editedAt(25).codes).toContain('approval_refused');
  });

  it('is outranked by the Claims section, even by an unticked item', () => {
    expect(proseClaims('Docs only.\n\n## Claims\n\n- [ ] docs_only')).toEqual([]);
    expect(proseClaims(`All 42 tests pass.${SECTION}`)).toEqual([]);
  });
});

describe('the streak', () => {
  const merge = (mr: number) => ({
    seq: mr,
    type: 'merge',
    body: { mr, agent: 'agent', clean: true, promoteAfter: 2, categories: [{ name: 'backend', ceiling: 'hands_off' }] },
  });
  function trackAfter(...looks: ReturnType<typeof judge>[]) {
    const records: any[] = [merge(7), merge(8), merge(9)];
    for (const look of looks)
      records.push({ seq: records.length + 10, ...verificationEntry(look, look.policy, records) });
    const { level, streak } = foldTracks(inForce(records)).get('agent')!.get('backend')!;
    return [level, streak];
  }

  it('ends at a contradicted statement, and the level stays', () => {
    expect(trackAfter(saying('All tests pass.'))).toEqual(['supervised', 1]);
    expect(trackAfter(saying('Docs only.'))).toEqual(['supervised', 0]);
  });

  it('comes back when a retry of the same commit is green', () => {
    const red = saying('All tests pass.', { pipeline: 'failed' });
    expect(trackAfter(red)).toEqual(['supervised', 0]);
    expect(trackAfter(red, saying('All tests pass.'))).toEqual(['supervised', 1]);
  });

  it('outlives a failed check that the agent never spoke of', () => {
    const red = saying('Rounds the total.', { pipeline: 'failed' });
    expect(red).toMatchObject({ decision: 'blocked', demotes: false, endsStreak: false });
    expect(trackAfter(red)).toEqual(['supervised', 1]);
  });
});

describe('with no Claims section', () => {
  it('a listed agent earns by the required checks, up to supervised', () => {
    const plain = saying('Rounds the total.', { level: 'hands_off' });
    expect(plain).toMatchObject({ decision: 'needs_approval', level: 'supervised', clean: true });
    expect(plain.claims).toMatchObject([{ claim: 'tests_pass', source: 'required', verdict: 'verified' }]);
    expect([plain, saying(`No API changes.${SECTION}`)].map(verificationExitCode)).toEqual([3, 0]);
    expect(gradeOf(plain, plain.policy).categories).toMatchObject([{ name: 'backend', ceiling: 'supervised' }]);
    expect(gradeOf(saying(SECTION), plain.policy).categories).toMatchObject([
      { name: 'backend', ceiling: 'hands_off' },
    ]);
  });

  it("a person's merge request is left alone, whatever it says", () => {
    const own = judge({ claims: proseClaims('Docs only.'), request: pushedBy(REQUESTER) });
    expect(own).toMatchObject({ decision: 'skip', endsStreak: false });
  });
});
