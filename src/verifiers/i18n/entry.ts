import { settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { I18nSettings } from './settings.ts';

export const i18n: VerifierEntry<typeof I18nSettings> = {
  name: 'i18n',
  settings: I18nSettings,
  claims: [
    settledBy('i18n', {
      name: 'translations_valid',
      guide: 'the changed translations keep their keys, placeholders, tags and plural forms',
    }),
  ],
  branchWords: ['i18n', 'l10n', 'translate', 'translation', 'translations'],
  needs: 'files',
};
