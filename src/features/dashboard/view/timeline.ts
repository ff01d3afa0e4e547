import type { Level } from '../../../core/model/level.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { AgentView, TrackView } from './agents.ts';

/** More changes than these cannot be told apart in one lane, or would weigh the page down. */
const MAX_PER_LANE = 16;
const MAX_IN_ALL = 400;

/** The time, in milliseconds, that every chart covers. */
export interface Period {
  from: number;
  to: number;
  /** It starts later than the ledger does. */
  isCut: boolean;
}

export interface Lane {
  /** The level when the period starts. */
  start: Level;
  changes: (TrackView['changes'][number] & { at: number })[];
}

export function periodOf(agents: readonly AgentView[], records: readonly LedgerRecord[]): Period {
  const [first, to] = [Date.parse(records[0]?.time ?? ''), Date.parse(records.at(-1)?.time ?? '')];
  const lanes = agents.flatMap(({ tracks }) => tracks.map(({ changes }) => changes.slice(-MAX_PER_LANE - 1)));
  const times = lanes.flatMap((changes) => changes.map(({ time }) => Date.parse(time))).sort((a, b) => b - a);
  const crowded = lanes.flatMap(([oldest, ...rest]) =>
    oldest && rest.length === MAX_PER_LANE ? [Date.parse(oldest.time)] : [],
  );
  const limits = [...crowded, ...times.slice(MAX_IN_ALL, MAX_IN_ALL + 1)];
  const isCut = limits.length > 0;
  // Clocks can disagree, and a scale needs some length.
  return { from: Math.min(isCut ? Math.max(...limits) : first, to - 1000), to, isCut };
}

export function laneOf({ changes, earned }: TrackView, { from, to, isCut }: Period): Lane {
  const shown = changes.slice(-MAX_PER_LANE).filter(({ time }) => !isCut || Date.parse(time) > from);
  // The order is the ledger's, whatever the signers' clocks said.
  let at = from;
  return {
    start: shown[0]?.from ?? earned,
    changes: shown.map((change) => {
      at = Math.min(Math.max(at, Date.parse(change.time)), to);
      return { ...change, at };
    }),
  };
}
