export type { ChangeClass } from './change.ts';
export { judgeApiFiles } from './from-files.ts';
export { judgeApiRange } from './from-range.ts';
export type { ApiEvidence } from './judge.ts';
