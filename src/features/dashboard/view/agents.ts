import { reachOf } from '../../../core/decide/earned.ts';
import type { LevelRow } from '../../../core/ledger/levels.ts';
import { type Tally, upperBound } from '../../../core/model/failure-bound.ts';
import { LEVELS } from '../../../core/model/level.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { Standing } from '../../../core/model/standing.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { historiesOf, type LevelEvent } from './history.ts';
import type { RequestView } from './requests.ts';
import { rowsWith } from './rows.ts';

const CONFIDENCE = 0.95;

export interface TrackView extends LevelRow, Tally {
  /** The failure rate that the record rules out. Unset when nothing has counted yet. */
  bound?: number;
  /** The largest change, in lines, that it could merge alone. */
  reach: number;
}

export interface AgentView {
  name: string;
  /** False when only the ledger still knows it. */
  listed: boolean;
  merges: number;
  /** The categories where it has a record, the busiest first. */
  tracks: TrackView[];
  /** The others, where it is assisted. */
  untried: LevelRow[];
  /** Newest first, as the requests are. */
  history: LevelEvent[];
  requests: RequestView[];
}

/** The most trusted first, and then the busiest. */
export function agentsOf(
  rows: readonly LevelRow[],
  records: readonly LedgerRecord[],
  policy: Policy,
  standing: Standing,
  requests: readonly RequestView[],
): AgentView[] {
  const histories = historiesOf(rows, records);
  const work = new Map<string | undefined, { rows: LevelRow[]; requests: RequestView[] }>();
  for (const row of rows) {
    if (!work.has(row.agent)) work.set(row.agent, { rows: [], requests: [] });
    work.get(row.agent)?.rows.push(row);
  }
  for (const request of requests) work.get(request.agent)?.requests.push(request);

  const agents = [...work].map(([name = '', own]): AgentView => {
    const tracks = own.rows.map((row) => trackOf(row, own.requests, standing));
    const hasRecord = ({ runs, records, level }: TrackView): boolean =>
      runs + records.length > 0 || level !== 'assisted';
    return {
      name,
      listed: Object.hasOwn(policy.agents, name),
      merges: rowsWith(own.requests, { mark: 'merged' }).length,
      tracks: tracks.filter(hasRecord).sort((one, other) => other.runs - one.runs),
      untried: tracks.filter((track) => !hasRecord(track)),
      history: histories.get(name) ?? [],
      requests: own.requests,
    };
  });
  return agents.sort((one, other) => rankOf(other) - rankOf(one) || other.merges - one.merges);
}

function rankOf({ tracks }: AgentView): number {
  return Math.max(0, ...tracks.map(({ level }) => LEVELS.indexOf(level)));
}

/** Over the whole record: counting from the last demotion would leave out every failure. */
function trackOf(row: LevelRow, requests: readonly RequestView[], standing: Standing): TrackView {
  const counted = rowsWith(requests, { category: row.category, mark: 'counted' });
  const tally = { runs: counted.length, failures: rowsWith(counted, { mark: 'failed' }).length };
  const bound = tally.runs > 0 ? upperBound(tally, CONFIDENCE) : undefined;
  return { ...row, ...tally, bound, reach: reachOf(standing, row.agent, row.category) };
}
