import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { changesTested, fixProven } from './claims.ts';
import { ProofSettings } from './settings.ts';

export const proof: VerifierEntry<typeof ProofSettings> = {
  name: 'proof',
  settings: ProofSettings,
  claims: [changesTested, fixProven],
  branchWords: [],
  needs: 'commands',
  isAlwaysDue: ({ command }) => command !== undefined,
};
