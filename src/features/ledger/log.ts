import { PermitError } from '../../core/model/errors.ts';
import type { LogReport } from '../../core/model/ledger-reports.ts';
import type { LedgerRecord } from '../../core/model/record.ts';
import { RECORD_BODIES } from '../../core/model/record-bodies.ts';
import { type LedgerSourceOptions, withLedger } from './read.ts';

export interface LogOptions extends LedgerSourceOptions {
  mr?: number;
  agent?: string;
  type?: string;
  /** The newest so many; 0 for all. Default: 50. */
  limit?: number;
}

export async function ledgerLog({ mr, agent, type, limit = 50, ...options }: LogOptions = {}): Promise<LogReport> {
  if (type !== undefined && !Object.hasOwn(RECORD_BODIES, type)) {
    throw new PermitError('USAGE', `There is no record type ${type}. Use ${Object.keys(RECORD_BODIES).join(', ')}.`);
  }
  const matches = ({ type: actual, body }: LedgerRecord): boolean =>
    (type === undefined || actual === type) &&
    (mr === undefined || ('mr' in body && body.mr === mr)) &&
    (agent === undefined || ('agent' in body && body.agent === agent));
  return withLedger(options, ({ ledger: { tip, records, problems } }) => {
    const found = records.filter(matches);
    return {
      schema: 'permit-ledger-log/1',
      tip,
      total: found.length,
      records: found.slice(-limit).reverse(),
      problems,
    };
  });
}
