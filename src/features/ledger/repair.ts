import { makeKeyring, requireActiveKey } from '../../core/ledger/keyring.ts';
import { loadSigner } from '../../core/ledger/keys.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { RepairReport } from '../../core/model/ledger-reports.ts';
import { type LedgerSourceOptions, withLedgerSource } from './source.ts';
import { applyRepair, planRepair } from './write-repair.ts';

export interface LedgerRepairOptions extends LedgerSourceOptions {
  /** Goes into the repair's record. */
  reason?: string;
  /** Allows a repair that keeps no record. */
  startOver?: boolean;
  dryRun?: boolean;
}

export async function repairLedger(options: LedgerRepairOptions = {}): Promise<RepairReport> {
  const { reason = 'No reason given', startOver, dryRun, env = process.env } = options;
  if (!dryRun && !env.PERMIT_SIGNING_KEY) {
    throw new PermitError('USAGE', 'A repair is signed. Set PERMIT_SIGNING_KEY, or pass --dry-run to see the plan.');
  }
  const signer = dryRun ? undefined : loadSigner(env.PERMIT_SIGNING_KEY ?? '');
  return withLedgerSource(options, async (source) => {
    if (signer) requireActiveKey(makeKeyring(source.keys), signer);
    const target = { ...source, remote: await source.findRemote() };
    const plan = await planRepair({ ...target, reason, startOver });
    const applied = plan && signer && (await applyRepair(target, plan, signer));
    const kept = plan && (plan.base?.chain.records.length ?? 0);
    return { schema: 'permit-ledger-repair/1', repair: plan?.body, kept, commit: applied?.commit };
  });
}
