export { auditRecords } from './audit-history.ts';
export { describeRecord } from './render/log.ts';
export { type LedgerSource, type LedgerSourceOptions, requireKeys, withLedgerSource } from './source.ts';
