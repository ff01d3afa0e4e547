import { keyIdOf } from '../../core/ledger/keys.ts';
import type { AuditReport } from '../../core/model/ledger-reports.ts';
import { ofType, type StoredRecord } from '../../core/model/record.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import type { SigningKey } from '../../core/policy/trust.ts';
import { inspectLedger, trustOf } from '../../io/ledger/store.ts';
import { auditRecords, readLedgerHistory } from './audit-history.ts';
import { type LedgerSourceOptions, withLedgerSource } from './source.ts';

export function ledgerAudit(options: LedgerSourceOptions = {}, context: RunContext = {}): Promise<AuditReport> {
  return withLedgerSource(options, async (source) => {
    const { repo, expected } = source;
    const trust = trustOf(source);
    const tip = await source.findTip();
    const history = tip === undefined ? undefined : readLedgerHistory(repo, tip, context.signal);
    const { sound, records, problems } = await inspectLedger(repo, tip, trust, expected);
    const stored = sound?.chain.records ?? [];
    return {
      schema: 'permit-ledger-audit/1',
      tip,
      checked: stored.length,
      rewindChecked: expected.length > 0,
      keys: keyUse(source.keys, stored),
      repairs: ofType(records, 'repair').map(({ seq }) => seq),
      problems: [...problems, ...(sound ? await auditRecords(repo, sound, trust.keyring, context, history) : [])],
    };
  });
}

function keyUse(keys: readonly SigningKey[], records: readonly StoredRecord[]): AuditReport['keys'] {
  const use = new Map<string, AuditReport['keys'][number]>(
    keys.map(({ publicKey }) => [keyIdOf(publicKey), { keyId: keyIdOf(publicKey), publicKey, records: 0 }]),
  );
  for (const { keyId, seq } of records) {
    const before = use.get(keyId);
    use.set(keyId, { ...before, keyId, records: (before?.records ?? 0) + 1, newestSeq: seq });
  }
  return [...use.values()];
}
