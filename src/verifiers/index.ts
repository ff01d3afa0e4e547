// The registry. An entry is pure, so core reads it. The rest of a verifier is loaded by its folder's name, when it runs.
export { a11y } from './a11y/entry.ts';
export { api } from './api/entry.ts';
export { flaky } from './flaky/entry.ts';
export { i18n } from './i18n/entry.ts';
export { migrations } from './migrations/entry.ts';
export { perf } from './perf/entry.ts';
export { proof } from './proof/entry.ts';
export { upgrade } from './upgrade/entry.ts';
