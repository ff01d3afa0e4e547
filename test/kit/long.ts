import { it } from 'vitest';

/** A long scenario beside shorter tests of the same rule. `npm run test:long` runs it; CI has no time for it. */
export const longTest = it.runIf(process.env.LONG_TESTS);
