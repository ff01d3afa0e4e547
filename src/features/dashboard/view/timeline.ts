import { LEVELS, type Level } from '../../../core/model/level.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import type { TrackView } from './agents.ts';

/** More changes than these cannot be told apart in one lane. */
const SLOTS = 40;

/** The time, in milliseconds, that every chart covers. */
export interface Period {
  from: number;
  to: number;
}

export type LaneChange = TrackView['changes'][number] & { at: number };

export interface Lane {
  /** The level when the period starts. */
  start: Level;
  steps: LaneChange[];
  demotions: LaneChange[];
  /** What applies under today's policy, which can be less than was earned. */
  today: Level;
}

export function periodOf(records: readonly LedgerRecord[]): Period {
  const [first, to] = [Date.parse(records[0]?.time ?? ''), Date.parse(records.at(-1)?.time ?? '')];
  // Clocks can disagree, and a scale needs some length.
  return { from: Math.min(first, to - 1000), to };
}

export function laneOf({ changes, earned, level }: TrackView, period: Period): Lane {
  // The order is the ledger's, whatever the signers' clocks said.
  let at = period.from;
  const placed = changes.map((change) => {
    at = Math.min(Math.max(at, Date.parse(change.time)), period.to);
    return { ...change, at };
  });
  const demotions = placed.filter(({ from, to }) => LEVELS.indexOf(to) < LEVELS.indexOf(from));
  return {
    start: changes[0]?.from ?? earned,
    steps: thinned(placed, period),
    demotions: thinned(demotions, period),
    today: level,
  };
}

/** A crowded lane keeps the last change of each stretch of time. */
function thinned(changes: LaneChange[], { from, to }: Period): LaneChange[] {
  if (changes.length <= SLOTS) return changes;
  return [
    ...new Map(changes.map((change) => [Math.floor((SLOTS * (change.at - from)) / (to - from)), change])).values(),
  ];
}
