import { BY_CHANCE, settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { FlakySettings } from './settings.ts';

export const flaky: VerifierEntry<typeof FlakySettings> = {
  name: 'flaky',
  settings: FlakySettings,
  claims: [
    settledBy('flaky', {
      name: 'flaky_fixed',
      guide: 'the flaky test now passes every time, and was not weakened; CI runs it many times',
      excuse: BY_CHANCE,
    }),
  ],
  branchWords: ['flaky', 'flake', 'flakes', 'flakiness', 'deflake'],
  needs: 'commands',
};
