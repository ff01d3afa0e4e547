import { type LedgerRecord, ofType } from '../../core/model/record.ts';
import type { MergeStory } from './model/production.ts';

/** Each of these merges with its verification and approvals, and its revert if `contains` that commit. */
export function storiesOf(
  records: readonly LedgerRecord[],
  merges: readonly LedgerRecord<'merge'>[],
  contains: (commit: string) => boolean,
): MergeStory[] {
  const verifications = new Map(ofType(records, 'verification').map((record) => [record.seq, record]));
  const approvals = new Map(ofType(records, 'approval').map((record) => [record.seq, record]));
  const reverts = ofType(records, 'revert').filter(({ body }) => contains(body.commit));
  return merges.map((merge) => ({
    merge,
    verification: verifications.get(merge.body.verification),
    approvals: merge.body.approvals.flatMap((seq) => approvals.get(seq) ?? []),
    revert: reverts.find(({ body }) => body.merge === merge.seq),
  }));
}

export function deploymentsTo(records: readonly LedgerRecord[], environment: string): LedgerRecord<'deployment'>[] {
  return ofType(records, 'deployment').filter(({ body }) => body.environment === environment);
}

/** Merges that no deployment to this environment has shipped, oldest first. */
export function unshipped(records: readonly LedgerRecord[], environment: string): LedgerRecord<'merge'>[] {
  const shipped = new Set(deploymentsTo(records, environment).flatMap(({ body }) => body.merges));
  return ofType(records, 'merge').filter(({ seq }) => !shipped.has(seq));
}
