import { levelTable } from '../../core/ledger/levels.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { LevelsReport } from '../../core/model/ledger-reports.ts';
import { listOf } from '../../core/model/words.ts';
import { type LedgerSourceOptions, withLedger } from './read.ts';

export interface LevelsQuery extends LedgerSourceOptions {
  /** Only this agent. */
  agent?: string;
}

export function readLevels({ agent, ...options }: LevelsQuery = {}): Promise<LevelsReport> {
  return withLedger(options, ({ policy, ledger: { tip, records, problems } }) => {
    const table = levelTable(records, policy);
    const rows = table.rows.filter((row) => agent === undefined || row.agent === agent);
    if (agent !== undefined && rows.length === 0) {
      const known = listOf([...new Set(table.rows.map((row) => row.agent))], 10) || 'none';
      throw new PermitError('USAGE', `There is no agent ${agent}. The policy and the ledger know: ${known}.`);
    }
    return { schema: 'permit-levels/1', tip, ...table, rows, problems };
  });
}
