import type { LevelRow, LevelsReport, RecordRef } from '../../../core/model/ledger-reports.ts';
import { plain } from '../../../core/render/plain.ts';
import { columns, damageNotice, NO_LEDGER } from '../../../core/render/table.ts';

const MAX_RECORDS = 7;

export function renderLevels({ tip, rows, withdrawn, frozen, incident, problems }: LevelsReport, all = false): string {
  const cells = all ? rows.map(cellsOf) : folded(rows);
  const table =
    rows.length === 0
      ? ['The policy lists no agents. Add them under `agents`.']
      : columns([['AGENT', 'CATEGORY', 'LEVEL', 'CEILING', 'PROGRESS', 'RECORDS'], ...cells]);
  const notes = [
    ...(tip ? [] : [NO_LEDGER]),
    ...(withdrawn ? [`Withdrawn, so they demote nobody: ${newest(withdrawn)}.`] : []),
    ...(frozen ? [`Frozen, so nothing merges: ${plain(frozen)}.`] : []),
    ...(incident ? [`Every merge needs a person for now: ${plain(incident)}.`] : []),
  ];
  return [...table, ...(notes.length > 0 ? ['', ...notes] : []), ...damageNotice(problems)].join('\n');
}

/** An agent works in a few categories, so those where it has no record share one row. */
function folded(rows: readonly LevelRow[]): string[][] {
  return [...new Set(rows.map(({ agent }) => agent))].flatMap((agent) => {
    const own = rows.filter((row) => row.agent === agent);
    const active = own.filter(({ records }) => records.length > 0);
    const rest = [agent, active.length > 0 ? '(the rest)' : '(all)', 'assisted', '', '', ''];
    return [...active.map(cellsOf), ...(active.length < own.length ? [rest] : [])];
  });
}

function cellsOf({ agent, category, level, earned, ceiling, progress, records }: LevelRow): string[] {
  const atCeiling = earned === level ? 'at ceiling' : `earned ${earned}`;
  return [
    agent,
    category,
    level,
    ceiling,
    progress ? `${progress.cleanMerges} of ${progress.needed}` : atCeiling,
    newest(records),
  ];
}

function newest(records: readonly RecordRef[]): string {
  const earlier = records.length > MAX_RECORDS ? [`${records.length - MAX_RECORDS} earlier`] : [];
  return [...earlier, ...records.slice(-MAX_RECORDS).map(label)].join(', ');
}

const DEMOTIONS: Record<string, string> = {
  verification: 'contradicted',
  revert: 'reverted',
  breakage: 'broke the branch',
  rejection: 'failed a spot check',
  revoke: 'revoked',
  group_demotion: 'contradicted elsewhere',
  head_start: 'head start',
  repair: 'reset',
};

function label({ seq, type, mr }: RecordRef): string {
  return [mr !== undefined && `!${mr}`, DEMOTIONS[type], `#${seq}`].filter(Boolean).join(' ');
}
