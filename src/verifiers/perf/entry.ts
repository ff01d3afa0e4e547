import { BY_CHANCE, settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { PerfSettings } from './settings.ts';

export const perf: VerifierEntry<typeof PerfSettings> = {
  name: 'perf',
  settings: PerfSettings,
  claims: [
    settledBy('perf', {
      name: 'no_perf_regression',
      guide: "the project's benchmark is no slower; CI measures it",
      excuse: BY_CHANCE,
    }),
  ],
  branchWords: ['perf', 'performance'],
  needs: 'commands',
};
