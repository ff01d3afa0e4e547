import { verify } from 'node:crypto';
import { loadPublicKey } from '../../src/core/ledger/keys.ts';
import { signedBytes } from '../../src/core/ledger/line.ts';
import { CLI } from '../kit/cli.ts';
import { buildLedger, busyHistory, policyFile, testKey } from '../kit/ledger.ts';
import { type Figure, medians, ratio, runNode } from './measure.ts';

const RECORDS = 100_000;

export default async function (): Promise<Figure[]> {
  const { gitDir, records } = await buildLedger(busyHistory(RECORDS));
  const key = loadPublicKey(testKey().signer.publicKey);
  const signed = records.map((record) => [signedBytes(record), Buffer.from(record.sig, 'base64url')] as const);
  const signatures = () => {
    if (!signed.every(([bytes, signature]) => verify(null, bytes, key, signature))) throw new Error('A bad signature');
  };
  const audit = () => {
    const { stdout } = runNode([CLI, 'ledger', 'audit', '--repo', gitDir, '--policy', policyFile(), '--json']);
    if (JSON.parse(stdout).checked !== RECORDS) throw new Error(stdout);
  };
  // Each takes many seconds, so one round with no warm-up is steady enough.
  const [ours, theirs] = await medians([audit, signatures], 1, { warmUp: false });
  const name = `ledger audit of ${RECORDS} records, against checking their signatures on one core`;
  return [ratio(name, ours!, theirs!, { atMost: 1 })];
}
