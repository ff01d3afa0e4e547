import type { LevelRow, LevelTable, RecordRef } from '../model/ledger-reports.ts';
import { lowestLevel } from '../model/level.ts';
import { type LedgerRecord, ofType } from '../model/record.ts';
import type { Standing } from '../model/standing.ts';
import { categoryNames, ceilingOf } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { foldTracks, inForce, isContradiction, type Track, type Tracks } from './fold.ts';
import { unansweredSpotChecks } from './spot-checks.ts';

export type { LevelRow, LevelTable } from '../model/ledger-reports.ts';

/** The records in force and where they lead, for a reader who wants both the standing and the table. */
export function foldLedger(records: readonly LedgerRecord[]): { counted: LedgerRecord[]; tracks: Tracks } {
  const counted = inForce(records);
  return { counted, tracks: foldTracks(counted) };
}

export function standingOf(records: readonly LedgerRecord[], { counted, tracks } = foldLedger(records)): Standing {
  const seen = firstSightings(counted);
  return {
    ...standingOn(tracks),
    firstSeen: (release) => seen.get(release),
    spotChecks: unansweredSpotChecks(counted),
    ...holdsOf(counted),
  };
}

/** It follows the tracks as they move. */
export function standingOn(tracks: Tracks): Standing {
  return {
    levelOf: (agent, category) => tracks.get(agent)?.get(category)?.level ?? 'assisted',
    largestApproved: (agent, category) => tracks.get(agent)?.get(category)?.largest ?? 0,
    isRevoked: (agent, category) => tracks.get(agent)?.get(category)?.revoked ?? false,
    firstSeen: () => undefined,
    spotChecks: [],
  };
}

function firstSightings(records: readonly LedgerRecord[]): Map<string, number> {
  const seen = new Map<string, number>();
  for (const { body, time } of ofType(records, 'verification'))
    for (const release of body.releases ?? []) if (!seen.has(release)) seen.set(release, Date.parse(time));
  return seen;
}

/** A row for each of the policy's agents in each of its categories, and for any other that has a record. */
export function levelTable(
  records: readonly LedgerRecord[],
  policy: Policy,
  { counted, tracks } = foldLedger(records),
): LevelTable {
  const rows = [...new Set([...Object.keys(policy.agents), ...tracks.keys()])].flatMap((agent) => {
    const earned = tracks.get(agent) ?? new Map<string, Track>();
    const listed = Object.hasOwn(policy.agents, agent) ? categoryNames(policy) : [];
    return [...new Set([...listed, ...earned.keys()])].map((name) => rowOf(policy, agent, name, earned.get(name)));
  });
  const standing = new Set(counted);
  const withdrawn = ofType(records, 'verification')
    .filter((record) => record.body.demotes && !standing.has(record))
    .map((record) => ({ ...refOf(record), agent: record.body.agent }));
  return { rows, ...(withdrawn.length > 0 && { withdrawn }), ...holdsOf(counted) };
}

/** The verifications of a merge request that found a claim contradicted and were not withdrawn. */
export function standingContradictions(records: readonly LedgerRecord[], mr: number): LedgerRecord<'verification'>[] {
  return inForce(records)
    .filter(isContradiction)
    .filter(({ body }) => body.mr === mr);
}

/** Incidents with no recovery yet, oldest first. */
export function openIncidents(records: readonly LedgerRecord[]): LedgerRecord<'incident'>[] {
  const recovered = new Set(ofType(records, 'recovery').map(({ body }) => body.incident));
  return ofType(records, 'incident').filter(({ seq }) => !recovered.has(seq));
}

function holdsOf(records: readonly LedgerRecord[]): Pick<Standing, 'frozen' | 'incident'> {
  const freeze = ofType(records, 'freeze').at(-1)?.body;
  const incident = openIncidents(records)[0]?.body;
  return {
    ...(freeze && !freeze.lifted && { frozen: `${freeze.reason} (by ${freeze.by.username})` }),
    ...(incident && { incident: `${incident.environment} has been unhealthy since ${incident.since}` }),
  };
}

function rowOf(policy: Policy, agent: string, category: string, track?: Track): LevelRow {
  const { level: earned = 'assisted', streak = 0, behind = [], changes = [] } = track ?? {};
  const ceiling = ceilingOf(policy, category, agent);
  const level = lowestLevel([earned, ceiling]);
  // After the policy lowers the count, a longer streak still waits for the merge that is judged by the new rule.
  const needed = Math.max(policy.promotion.cleanMerges, streak + 1);
  return {
    agent,
    category,
    level,
    earned,
    ceiling,
    progress: level === ceiling ? undefined : { cleanMerges: streak, needed },
    records: behind.map(refOf),
    changes: changes.map(({ from, to, record }) => ({ ...refOf(record), from, to })),
  };
}

function refOf({ seq, time, type, body }: LedgerRecord): RecordRef {
  return { seq, time, type, mr: 'mr' in body ? body.mr : undefined };
}
