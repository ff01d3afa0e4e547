import { settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { A11Y_PACKAGES } from './packages.ts';
import { A11ySettings } from './settings.ts';

export const a11y: VerifierEntry<typeof A11ySettings> = {
  name: 'a11y',
  settings: A11ySettings,
  claims: [
    settledBy('a11y', {
      name: 'no_new_accessibility_issues',
      guide: 'axe-core finds nothing new on the pages that the policy lists; CI runs it in a browser',
      excuse: 'what a page shows also depends on its data and on timing',
    }),
  ],
  branchWords: ['a11y', 'accessibility'],
  needs: 'commands',
  packages: A11Y_PACKAGES,
};
