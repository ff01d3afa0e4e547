import type { Outcome } from '../../core/model/verdict.ts';
import { count } from '../../core/model/words.ts';
import { CHANGE_CLASSES, type ChangeClass } from './change.ts';

export type ClassedEntry = {
  class: ChangeClass;
  where: string;
  reason: string;
  file: string;
  line?: number;
  side?: string;
};

export interface ChangeSummary {
  outcome: Outcome;
  /** How many there are of each class. */
  tally: string;
  /** The tally, with the worst change when that is a fault. */
  detail: string;
  /** Worst first. */
  evidence: ClassedEntry[];
  listing: string[];
}

const MOST_SHOWN: Record<ChangeClass, number> = { breaking: 50, unsure: 20, additive: 20, cosmetic: 5 };

/** What changes amount to, whether a contract or a replay showed them. */
export function summarizeChanges(found: readonly ClassedEntry[], whenNone: string): ChangeSummary {
  const groups = CHANGE_CLASSES.map((kind) => ({
    kind,
    entries: found.filter((entry) => entry.class === kind),
  })).filter(({ entries }) => entries.length > 0);
  const evidence = groups.flatMap(({ entries }) => entries);
  const worst = groups[0]?.kind;
  const outcome = worst === 'breaking' ? 'FAIL' : worst === 'unsure' ? 'UNSURE' : 'PASS';
  const tally = worst
    ? `${groups.map(({ kind, entries }) => count(entries.length, `${kind} change`)).join(', ')}.`
    : whenNone;
  const first = outcome === 'PASS' ? '' : ` First: ${evidence[0]?.where}: ${evidence[0]?.reason}.`;
  const listing = groups.flatMap(({ kind, entries }) => [
    ...entries.slice(0, MOST_SHOWN[kind]).map(entryLine),
    ...(entries.length > MOST_SHOWN[kind]
      ? [`${kind.padEnd(8)}  and ${entries.length - MOST_SHOWN[kind]} more; --out FILE keeps them all`]
      : []),
  ]);
  return { outcome, tally, detail: `${tally}${first}`, evidence, listing };
}

function entryLine({ class: kind, where, reason, file, line, side }: ClassedEntry): string {
  const place = `${file}${line ? `:${line}` : ''}${side === 'base' ? ' in the base' : ''}`;
  return `${kind.padEnd(8)}  ${where}: ${reason} (${place})`;
}
