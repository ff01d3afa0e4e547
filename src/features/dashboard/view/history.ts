import type { LevelRow } from '../../../core/ledger/levels.ts';
import type { Level } from '../../../core/model/level.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';

/** A record that moved an agent's levels, or an order about them. */
export interface LevelEvent {
  record: LedgerRecord;
  moves: { category: string; from: Level; to: Level }[];
  /** For a pardon: what it withdrew. */
  withdrew?: LedgerRecord[];
}

/** By agent, newest first. An order is listed even when it moved nothing, and so is a pardon, whose demotion is gone. */
export function historiesOf(rows: readonly LevelRow[], records: readonly LedgerRecord[]): Map<string, LevelEvent[]> {
  const bySeq = new Map(records.map((record) => [record.seq, record]));
  const events = new Map<string, Map<number, LevelEvent>>();
  const eventOf = (agent: string, record: LedgerRecord): LevelEvent => {
    const own = events.get(agent) ?? new Map<number, LevelEvent>();
    const event = own.get(record.seq) ?? { record, moves: [] };
    events.set(agent, own.set(record.seq, event));
    return event;
  };
  for (const { agent, category, changes } of rows)
    for (const { seq, from, to } of changes) {
      const record = bySeq.get(seq);
      if (record) eventOf(agent, record).moves.push({ category, from, to });
    }
  for (const record of records) {
    if (record.type === 'revoke') eventOf(record.body.agent, record);
    if (record.type !== 'pardon') continue;
    for (const withdrawn of record.body.withdraws.flatMap((seq) => bySeq.get(seq) ?? [])) {
      if (!('agent' in withdrawn.body) || withdrawn.body.agent === undefined) continue;
      const event = eventOf(withdrawn.body.agent, record);
      event.withdrew = [...(event.withdrew ?? []), withdrawn];
    }
  }
  return new Map(
    [...events].map(([agent, own]) => [agent, [...own.values()].sort((a, b) => b.record.seq - a.record.seq)]),
  );
}
