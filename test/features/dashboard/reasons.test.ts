import { expect, it } from 'vitest';
import { verificationEntry } from '../../../src/core/decide/entries.ts';
import { NO_RECORD } from '../../../src/core/model/standing.ts';
import { reasonsToday } from '../../../src/features/dashboard/view/reasons.ts';
import { judge } from '../../core/decide/judge.ts';

const TEST = { 'tests/test_cart.py': [undefined, 'def test_total():\n    assert total() == 1\n'] };
const at = (levels: Record<string, string>) => ({
  ...NO_RECORD,
  levelOf: (_agent: string, category: string): any => levels[category] ?? 'assisted',
});

/** What the gate said at the levels of `then`, and what the dashboard says of its record at those of `today`. */
function reasons(files: object, then: Record<string, string>, today = then) {
  const judgement = judge({ files, standing: at(then) });
  const record: any = verificationEntry(judgement, judgement.policy, []);
  return {
    gate: judgement.verification.reasons.map(({ message }) => message),
    dashboard: reasonsToday(record, judgement.policy, at(today)),
  };
}

it.each([
  ['adds code', ['a = 1\n', 'a = 1\nb = 2\n'], 'agent is supervised for backend'],
  ['only deletes code', ['a = 1\nb = 2\n', 'a = 1\n'], 'agent is supervised for backend'],
  ['only adds a comment', ['a = 1\n', '# One\na = 1\n'], 'agent is assisted for tests'],
])("gives the gate's own reason for a change that %s beside a test", (_, code, reason) => {
  expect(reasons({ 'src/cart.py': code, ...TEST }, { backend: 'supervised' })).toEqual({
    gate: [reason],
    dashboard: [reason],
  });
});

it('names only the categories that still hold it back', () => {
  const files = { 'docs/a.md': [undefined, 'A\n'], ...TEST };
  expect(reasons(files, {}, { docs: 'supervised' })).toEqual({
    gate: ['agent is assisted for docs, tests'],
    dashboard: ['agent is assisted for tests'],
  });
  expect(reasons(files, {}, { docs: 'hands_off', tests: 'hands_off' }).dashboard).toEqual([
    'agent is hands_off for docs, tests now, so the executor will look at it again',
  ]);
});

it('adds the level to the reasons of a request whose agent was demoted while it waited', () => {
  const files = { 'src/cart.py': ['', 'a = 1\n'.repeat(15)] };
  const { gate, dashboard } = reasons(files, { backend: 'hands_off' }, {});
  expect(dashboard).toEqual([...gate, 'agent is assisted for backend']);
  expect(reasons(files, { backend: 'hands_off' }).dashboard).toEqual(gate);
});
