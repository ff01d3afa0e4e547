import { foldTracks, inForce, resetsLevels } from '../ledger/fold.ts';
import { type BodyOf, type Entry, type LedgerRecord, ofType } from '../model/record.ts';
import type { Account } from '../model/record-bodies.ts';
import { categoryNames, ceilingOf } from '../policy/categories.ts';
import { memberAt } from '../policy/group.ts';
import type { Policy } from '../policy/schema.ts';
import type { FalseClaim, GroupFreeze, GroupState, MemberState } from './state.ts';
import { earnedSince } from './summary.ts';

const PROJECTS_FOR_HEAD_START = 3;

/** What the rest of a group means for one project. */
export interface GroupNews {
  freeze?: GroupFreeze;
  falseClaims: (FalseClaim & { project: number; path: string })[];
  headStarts: BodyOf<'head_start'>[];
}

type Receiver = Pick<MemberState, 'project' | 'joinedAt' | 'agents'>;

export function newsFor({ freeze, members }: GroupState, group: Policy, receiver: Receiver): GroupNews {
  const sorted = members.toSorted((a, b) => a.project - b.project);
  const all = sorted.flatMap(({ project, path, falseClaims }) =>
    falseClaims.map((claim) => ({ ...claim, project, path })),
  );
  const reaches = (to: Receiver, claim: (typeof all)[number]): boolean =>
    claim.project !== to.project && claim.time >= to.joinedAt;

  const headStarts = new Map<string, BodyOf<'head_start'>>();
  for (const member of sorted.filter(({ project, path }) => project !== receiver.project && memberAt(group, path)))
    for (const { agent, category, since } of member.handsOff) {
      // That project may not have been swept since the false claim.
      if (all.some((claim) => reaches(member, claim) && takes(claim, agent, category, since))) continue;
      const start = headStarts.get(`${agent} ${category}`) ?? { agent, category, projects: [], since };
      if (start.projects.length === PROJECTS_FOR_HEAD_START) continue;
      const [earliest = since] = [since, start.since].sort();
      headStarts.set(`${agent} ${category}`, { ...start, projects: [...start.projects, member.path], since: earliest });
    }
  return {
    freeze,
    falseClaims: all.filter((claim) => reaches(receiver, claim) && receiver.agents.includes(claim.agent)),
    headStarts: [...headStarts.values()].filter(({ projects }) => projects.length === PROJECTS_FOR_HEAD_START),
  };
}

/** A false claim takes what was earned before it. */
function takes(claim: FalseClaim, agent: string, category: string, since: string | undefined): boolean {
  const isAbout = claim.agent === agent && (claim.categories?.includes(category) ?? true);
  return isAbout && !claim.withdrawn && since !== undefined && since <= claim.time;
}

/**
 * The next record that a project's ledger lacks, so that its levels follow from that ledger alone.
 * Each changes what is due, so the caller appends it and asks again.
 */
export function nextRelayed(
  news: GroupNews,
  records: readonly LedgerRecord[],
  policy: Policy,
  self: Account,
): Entry | undefined {
  const counted = inForce(records);
  const tracks = foldTracks(counted);
  const last = ofType(counted, 'freeze').at(-1)?.body;
  const { freeze } = news;
  const isFrozen = last !== undefined && !last.lifted;
  if (freeze && !isFrozen) return { type: 'freeze', body: { ...freeze, by: freeze.by ?? self, group: true } };
  // A project's own freeze outlasts the group's.
  if (!freeze && isFrozen && last.group)
    return { type: 'freeze', body: { lifted: true, reason: "The group's freeze was lifted", by: self, group: true } };

  const relayed = new Map(
    ofType(records, 'group_demotion').map((record) => [`${record.body.from.project} ${record.body.from.seq}`, record]),
  );
  for (const claim of news.falseClaims) {
    const { project, path, mr, seq, agent, categories } = claim;
    const known = relayed.get(`${project} ${seq}`);
    if (known && claim.withdrawn && counted.includes(known))
      return { type: 'pardon', body: { withdraws: [known.seq], by: self, reason: `It was withdrawn in ${path}` } };
    if (
      !known &&
      [...(tracks.get(agent) ?? [])].some(([category, track]) => takes(claim, agent, category, earnedSince(track)))
    )
      return { type: 'group_demotion', body: { agent, categories, from: { project, path, mr, seq } } };
  }

  const start = news.headStarts.find(
    ({ agent, category, since }) =>
      (tracks.get(agent)?.get(category)?.level ?? 'assisted') === 'assisted' &&
      categoryNames(policy).includes(category) &&
      ceilingOf(policy, category, agent) !== 'assisted' &&
      !news.falseClaims.some((claim) => takes(claim, agent, category, since)) &&
      !counted.some((record) => isOwnDemotion(record, agent)),
  );
  return start && { type: 'head_start', body: start };
}

/** An agent that was demoted in this very project earns its way back in it. */
function isOwnDemotion({ type, body }: LedgerRecord, agent: string): boolean {
  if (type === 'repair') return resetsLevels(body);
  if (type === 'verification') return body.demotes !== undefined && body.agent === agent;
  return (
    (type === 'revert' || type === 'breakage' || type === 'rejection' || type === 'revoke') && body.agent === agent
  );
}
