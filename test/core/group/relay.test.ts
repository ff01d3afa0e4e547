import { describe, expect, it } from 'vitest';
import { newsFor, nextRelayed } from '../../../src/core/group/relay.ts';
import { summaryOf } from '../../../src/core/group/summary.ts';
import { standingOf } from '../../../src/core/ledger/levels.ts';
import { Policy } from '../../../src/core/policy/schema.ts';
import { entries, timeOf } from '../../kit/ledger.ts';

const SELF = { id: 9, username: 'executor' };
const PATHS = ['a', 'b', 'c', 'd', 'e'].map((name) => `acme/${name}`);

/** Five ledgers on one clock, with each project's summary as of its last sweep. */
function startGroup(more = {}) {
  const policy = Policy.parse({ agents: { coder: { accounts: ['coder'] } }, group: { projects: PATHS }, ...more });
  const state: any = { members: [] };
  let [minutes, mr] = [0, 0];
  const projects = PATHS.map((path, project) => {
    const records: any[] = [];
    const self = {
      records,
      member: { path } as any,
      joinedAt: timeOf(0),
      add: (entry) => records.push({ seq: records.length, time: timeOf(++minutes), ...entry }) - 1,
      earn: (steps: number) => Array.from({ length: steps }, () => self.add(entries.merge(++mr, { promoteAfter: 1 }))),
      lie: (body = {}) => self.add(entries.contradiction(++mr, body)),
      standing: () => standingOf(records),
      sweep() {
        const own = () => ({ project, path, joinedAt: self.joinedAt, ...summaryOf(records, policy, self.member) });
        const due = () => nextRelayed(newsFor(state, policy, own()), records, policy, SELF);
        for (let entry = due(); entry; entry = due()) expect(self.add(entry)).toBeLessThan(50);
        state.members[project] = own();
      },
      now: () => timeOf(++minutes),
    };
    state.members.push({ project, path, joinedAt: self.joinedAt, falseClaims: [], handsOff: [], agents: [] });
    return self;
  });
  const levels = () => {
    for (const project of [...projects, ...projects]) project.sweep();
    return projects.map((project) => project.standing().levelOf('coder', 'backend')[0]).join('');
  };
  return { projects, state, levels };
}

describe('a false claim', () => {
  it('demotes in each project where there is something to lose, once, and its withdrawal restores them', () => {
    const { projects, levels } = startGroup();
    const [a, b, c, d] = projects;
    b.earn(2);
    c.earn(1);
    expect(levels()).toBe('ahsaa');
    const lie = a.lie();
    expect(levels()).toBe('aaaaa');
    expect(d.records).toEqual([]);
    c.earn(1);
    expect(levels()).toBe('aasaa');
    a.add(entries.pardon(0, { withdraws: [lie] }));
    expect(levels()).toBe('ahhaa');
  });

  it('still counts when another, which had taken all, is withdrawn', () => {
    const {
      projects: [a, b],
      levels,
    } = startGroup();
    b.earn(2);
    const first = a.lie();
    a.lie();
    expect(levels()).toBe('aaaaa');
    a.add(entries.pardon(0, { withdraws: [first] }));
    expect(levels()).toBe('aaaaa');
  });

  it('stays pardoned in a project whose Maintainer pardoned it there', () => {
    const {
      projects: [a, b],
      levels,
    } = startGroup();
    b.earn(2);
    a.lie();
    levels();
    b.add(entries.pardon(0, { withdraws: [b.records.at(-1).seq] }));
    expect(levels()).toBe('ahaaa');
  });

  it('with `demotion: touched` takes only its categories; a revert or a draft takes nothing elsewhere', () => {
    const {
      projects: [a, b],
      levels,
    } = startGroup();
    b.earn(2);
    a.lie({ demotes: 'touched', categories: ['docs'] });
    a.lie({ demotes: undefined });
    a.add(entries.revert());
    expect(levels()).toBe('ahaaa');
    a.lie({ demotes: 'touched' });
    expect(levels()).toBe('aaaaa');
  });

  it('does not reach back across the day on which either project joined', () => {
    const {
      projects: [a, b, c],
      levels,
    } = startGroup();
    b.earn(2);
    c.earn(2);
    a.member.keys = [{ lastSeq: a.lie() }];
    expect(levels()).toBe('ahhaa');
    a.lie();
    c.joinedAt = c.now();
    expect(levels()).toBe('aahaa');
  });
});

describe('a head start', () => {
  it('takes three projects, skips one where the agent was demoted, and falls with a false claim', () => {
    const {
      projects: [a, b, c, d, e],
      levels,
    } = startGroup();
    a.earn(2);
    b.earn(2);
    c.earn(1);
    e.add(entries.revoke());
    expect(levels()).toBe('hhsaa');
    c.earn(1);
    expect(levels()).toBe('hhhsa');
    expect(d.records).toMatchObject([{ type: 'head_start', body: { projects: PATHS.slice(0, 3) } }]);
    a.add(entries.revert());
    expect(levels()).toBe('ahhsa');
    b.lie();
    expect(levels()).toBe('aaaaa');
  });

  it('is not given on the word of projects that have yet to hear of a false claim', () => {
    const {
      projects: [a, b, c, d, e],
    } = startGroup();
    for (const project of [a, b, c]) [project.earn(2), project.sweep()];
    e.lie();
    e.sweep();
    d.sweep();
    expect(d.records).toEqual([]);
  });

  it('falls even when another shard gave it just after the false claim', () => {
    const {
      projects: [a, b, c, d, e],
      levels,
    } = startGroup();
    for (const project of [a, b, c]) [project.earn(2), project.sweep()];
    e.lie();
    d.sweep();
    expect(d.standing().levelOf('coder', 'backend')).toBe('supervised');
    expect(levels()).toBe('aaaaa');
  });

  it('rests on no level that the ceiling holds down', () => {
    const { projects, levels } = startGroup({ categories: { backend: { ceiling: 'supervised' } } });
    for (const project of projects.slice(0, 3)) project.earn(2);
    expect(levels()).toBe('hhhaa');
  });
});

it("a group's freeze cannot be lifted in one project, and its lifting leaves a project's own", () => {
  const { projects, state, levels } = startGroup();
  const [a, b, c] = projects;
  const frozen = () => levels() && projects.map((project) => project.standing().frozen?.slice(0, 5));
  a.add(entries.freeze());
  state.freeze = { lifted: false, reason: 'Group', by: SELF };
  frozen();
  b.add(entries.freeze(0, { lifted: true }));
  c.add(entries.freeze());
  expect(frozen()).toEqual(['Asked', 'Group', 'Asked', 'Group', 'Group']);
  state.freeze = undefined;
  expect(frozen()).toEqual(['Asked', undefined, 'Asked', undefined, undefined]);
});
