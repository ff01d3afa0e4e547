import type { LedgerRecord } from '../model/record.ts';

export function isHandsOff({ body }: LedgerRecord<'merge'>): boolean {
  return body.by === 'executor' && body.approvals.length === 0;
}

export function changesDocsOnly({ body }: LedgerRecord<'merge'>): boolean {
  return body.categories.every(({ name }) => name === 'docs');
}
