import { settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { UpgradeSettings } from './settings.ts';

export const upgrade: VerifierEntry<typeof UpgradeSettings> = {
  name: 'upgrade',
  settings: UpgradeSettings,
  claims: [
    settledBy('upgrade', {
      name: 'upgrade_safe',
      guide: 'the upgraded npm package still has everything that this code uses',
    }),
  ],
  branchWords: ['upgrade', 'upgrades', 'bump', 'deps', 'renovate', 'dependabot'],
  needs: 'packages',
  packages: { typescript: '6.0.3' },
};
