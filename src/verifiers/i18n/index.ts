export { findCatalogs } from './layouts.ts';
export { judgeI18nPair } from './pair.ts';
export { judgeI18nRange } from './range.ts';
