import { LEVELS, type Level } from '../model/level.ts';
import type { BodyOf, LedgerRecord } from '../model/record.ts';
import { isUntrue } from '../model/verification.ts';

export interface LevelChange {
  from: Level;
  to: Level;
  record: LedgerRecord;
}

/** One agent in one category, as earned. */
export interface Track {
  level: Level;
  /** Clean merges towards the next level. */
  streak: number;
  /** In lines: the largest clean change that a person approved since the last demotion. */
  largest: number;
  /** A Maintainer's order named this category. */
  revoked?: boolean;
  /** The last demotion, and the merges that have earned since. */
  behind: LedgerRecord[];
  changes: LevelChange[];
}

/** By agent, then category. */
export type Tracks = Map<string, Map<string, Track>>;

/** The records less those that a pardon or a green retry withdrew. A withdrawal can itself be withdrawn. */
export function inForce(records: readonly LedgerRecord[]): LedgerRecord[] {
  const withdrawn = new Set<number>();
  const kept: LedgerRecord[] = [];
  for (const record of records.toReversed()) {
    if (withdrawn.has(record.seq)) continue;
    kept.push(record);
    if (record.type !== 'pardon' && record.type !== 'verification') continue;
    for (const seq of record.body.withdraws ?? []) withdrawn.add(seq);
  }
  return kept.reverse();
}

export function isContradiction(record: LedgerRecord): record is LedgerRecord<'verification'> {
  return record.type === 'verification' && record.body.claims.some(isUntrue);
}

/** Takes the records in force. It reads no policy: each merge carries the rule that it was judged by. */
export function foldTracks(records: readonly LedgerRecord[]): Tracks {
  const { tracks, add } = startFold();
  for (const record of records) add(record);
  return tracks;
}

/** The same fold one record at a time, for a reader who wants the levels after each. */
export function startFold(): { tracks: Tracks; add(record: LedgerRecord): void } {
  const tracks: Tracks = new Map();
  /** Merge requests that were contradicted or have earned. */
  const spent = new Set<number>();
  /** Merge requests that have ended a streak. Each does so once, however often it is looked at. */
  const ended = new Set<number>();
  const add = (record: LedgerRecord): void => {
    const { type, body } = record;
    if (type === 'merge' && body.clean && body.agent !== undefined && !spent.has(body.mr)) {
      spent.add(body.mr);
      for (const { name, ceiling, credit } of new Map(body.categories.map((each) => [each.name, each])).values()) {
        if (credit === 0) continue;
        const track = trackOf(tracks, body.agent, name);
        track.largest = Math.max(track.largest, credit ?? 0);
        earn(track, record, ceiling, body.promoteAfter);
      }
    } else if (type === 'verification') {
      if (isContradiction(record)) spent.add(body.mr);
      if (body.endsStreak && !ended.has(body.mr)) {
        ended.add(body.mr);
        endStreak(tracks, record, body.agent, body.categories);
      }
      if (body.demotes) demote(tracks, record, body.agent, body.categories, body.demotes !== 'touched');
    } else if (type === 'revert' || type === 'breakage' || type === 'rejection')
      demote(tracks, record, body.agent, body.categories, false);
    else if (type === 'revoke' || type === 'group_demotion')
      demote(tracks, record, body.agent, body.categories ?? [], !body.categories);
    else if (type === 'head_start') startSupervised(trackOf(tracks, body.agent, body.category), record);
    else if (type === 'repair' && resetsLevels(body)) {
      for (const agent of tracks.keys()) demote(tracks, record, agent, [], true);
    }
  };
  return { tracks, add };
}

/** A record that a repair gives up on may have been a demotion of anyone. */
export function resetsLevels({ lost, distrustedKeys }: BodyOf<'repair'>): boolean {
  return lost.length + distrustedKeys.length > 0;
}

function trackOf(tracks: Tracks, agent: string, category: string): Track {
  const categories = tracks.get(agent) ?? new Map<string, Track>();
  const track = categories.get(category) ?? { level: 'assisted', streak: 0, largest: 0, behind: [], changes: [] };
  tracks.set(agent, categories.set(category, track));
  return track;
}

function earn(track: Track, record: LedgerRecord, ceiling: Level, promoteAfter: number): void {
  const rank = LEVELS.indexOf(track.level);
  const next = LEVELS[rank + 1];
  if (!next || rank >= LEVELS.indexOf(ceiling)) return;
  track.behind.push(record);
  track.streak++;
  if (track.streak >= promoteAfter) move(track, next, record);
}

function startSupervised(track: Track, record: LedgerRecord): void {
  if (track.level !== 'assisted') return;
  track.behind.push(record);
  move(track, 'supervised', record);
}

function endStreak(tracks: Tracks, record: LedgerRecord, agent = '', categories: readonly string[]): void {
  for (const category of categories) {
    const track = tracks.get(agent)?.get(category);
    if (!track?.streak) continue;
    track.behind.splice(-track.streak, track.streak, record);
    track.streak = 0;
  }
}

function demote(
  tracks: Tracks,
  record: LedgerRecord,
  agent: string | undefined,
  named: readonly string[],
  everywhere: boolean,
): void {
  if (agent === undefined) return;
  const others = everywhere ? (tracks.get(agent)?.keys() ?? []) : [];
  for (const category of [...named, ...others]) {
    const track = trackOf(tracks, agent, category);
    track.behind = [record];
    track.largest = 0;
    track.revoked ||= record.type === 'revoke' && !everywhere;
    move(track, 'assisted', record);
  }
}

function move(track: Track, to: Level, record: LedgerRecord): void {
  if (to !== track.level) track.changes.push({ from: track.level, to, record });
  track.level = to;
  track.streak = 0;
}
