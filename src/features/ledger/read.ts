import type { Ledger } from '../../core/model/record.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { readLedgerAt } from '../../io/ledger/store.ts';
import { type LedgerSourceOptions, withLedgerSource } from './source.ts';

export type { LedgerSourceOptions } from './source.ts';

/** Reads the policy and the ledger of a clone or a GitLab project. The caller must show `ledger.problems`. */
export function withLedger<T>(
  options: LedgerSourceOptions,
  work: (found: { policy: Policy; ledger: Ledger }) => T | Promise<T>,
): Promise<T> {
  return withLedgerSource(options, async (source) =>
    work({ policy: source.policy, ledger: await readLedgerAt(source.repo, await source.findTip(), source) }),
  );
}
