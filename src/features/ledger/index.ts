export { auditRecords } from './audit-history.ts';
export { describeRecord } from './render/log.ts';
export { type LedgerOptions, type LedgerSource, withLedgerSource } from './source.ts';
