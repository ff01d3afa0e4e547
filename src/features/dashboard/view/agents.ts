import { type LevelRow, levelTable } from '../../../core/ledger/levels.ts';
import { type Tally, upperBound } from '../../../core/model/failure-bound.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { RequestView } from './requests.ts';

const CONFIDENCE = 0.95;

export interface TrackView extends LevelRow, Tally {
  /** The failure rate that the record rules out. Unset when nothing has counted yet. */
  bound?: number;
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
}

export interface AgentsView {
  /** The busiest first. */
  agents: AgentView[];
  frozen?: string;
}

export function agentsOf(
  records: readonly LedgerRecord[],
  policy: Policy,
  requests: readonly RequestView[],
): AgentsView {
  const { rows, frozen } = levelTable(records, policy);
  const work = new Map<string | undefined, { rows: LevelRow[]; requests: RequestView[] }>();
  for (const row of rows) {
    if (!work.has(row.agent)) work.set(row.agent, { rows: [], requests: [] });
    work.get(row.agent)?.rows.push(row);
  }
  for (const request of requests) work.get(request.agent)?.requests.push(request);

  const agents = [...work].map(([name = '', own]): AgentView => {
    const tracks = own.rows.map((row) => trackOf(row, own.requests));
    const hasRecord = ({ runs, records }: TrackView): boolean => runs + records.length > 0;
    return {
      name,
      listed: Object.hasOwn(policy.agents, name),
      merges: own.requests.filter(({ merge }) => merge).length,
      tracks: tracks.filter(hasRecord).sort((one, other) => other.runs - one.runs),
      untried: tracks.filter((track) => !hasRecord(track)),
    };
  });
  return { agents: agents.sort((one, other) => other.merges - one.merges), frozen };
}

/** Over the whole record: counting from the last demotion would leave out every failure. */
function trackOf(row: LevelRow, requests: readonly RequestView[]): TrackView {
  const tally = { runs: 0, failures: 0 };
  for (const request of requests) {
    if (hasFailed(request, row)) tally.failures++;
    else if (!isClean(request) || !request.categories.includes(row.category)) continue;
    tally.runs++;
  }
  return { ...row, ...tally, bound: tally.runs > 0 ? upperBound(tally, CONFIDENCE) : undefined };
}

/** A false claim counts in the categories that it was made about, whatever the merge request touched later. */
function hasFailed({ state, categories, contradictions }: RequestView, { agent, category }: LevelRow): boolean {
  if (state === 'reverted' && categories.includes(category)) return true;
  return contradictions.some(({ body }) => body.demotes && body.agent === agent && body.categories.includes(category));
}

function isClean({ state, merge, contradictions }: RequestView): boolean {
  return merge?.body.clean === true && state !== 'reverted' && contradictions.length === 0;
}
