import type { Ledger } from '../../core/model/record.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { readLedger } from '../../io/ledger/store.ts';
import { type LedgerOptions, withLedgerSource } from './source.ts';

export type { LedgerOptions } from './source.ts';

/** Reads the policy and the ledger of a clone or a GitLab project. The caller must show `ledger.problems`. */
export function withLedger<T>(
  options: LedgerOptions,
  work: (found: { policy: Policy; ledger: Ledger }) => T | Promise<T>,
): Promise<T> {
  return withLedgerSource(options, async (source) =>
    work({ policy: source.policy, ledger: await readLedger(source.repo, await source.findTip(), source) }),
  );
}
