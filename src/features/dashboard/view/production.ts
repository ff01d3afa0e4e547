import { type LedgerRecord, ofType } from '../../../core/model/record.ts';

export interface DeploymentView {
  record: LedgerRecord<'deployment'>;
  /** The numbers of the merge requests that it shipped. */
  shipped: number[];
}

export interface IncidentView {
  record: LedgerRecord<'incident'>;
  /** Unset while it lasts. */
  recoveredAt?: string;
}

/** Newest first. */
export function productionOf(records: readonly LedgerRecord[]): {
  deployments: DeploymentView[];
  incidents: IncidentView[];
} {
  const merged = new Map(ofType(records, 'merge').map(({ seq, body }) => [seq, body.mr]));
  const recovered = new Map(ofType(records, 'recovery').map(({ time, body }) => [body.incident, time]));
  return {
    deployments: ofType(records, 'deployment')
      .map((record) => ({ record, shipped: record.body.merges.flatMap((seq) => merged.get(seq) ?? []) }))
      .reverse(),
    incidents: ofType(records, 'incident')
      .map((record) => ({ record, recoveredAt: recovered.get(record.seq) }))
      .reverse(),
  };
}
