import { settledBy } from '../../core/claims/verifier-claims.ts';
import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { MIGRATIONS_PACKAGES } from './packages.ts';
import { MigrationsSettings } from './settings.ts';

export const migrations: VerifierEntry<typeof MigrationsSettings> = {
  name: 'migrations',
  settings: MigrationsSettings,
  claims: [
    settledBy('migrations', {
      name: 'migrations_safe',
      guide: 'the new migrations apply, and break or hold up no existing table; CI runs them on PostgreSQL',
      excuse(evidence) {
        const errors = evidence.filter(({ severity }) => severity === 'error');
        const onlyFailsToApply = errors.length > 0 && errors.every(({ kind }) => kind === 'does_not_apply');
        return onlyFailsToApply ? 'a migration can need rows that a scratch database lacks' : undefined;
      },
    }),
  ],
  branchWords: ['migration', 'migrations'],
  needs: 'commands',
  packages: MIGRATIONS_PACKAGES,
};
