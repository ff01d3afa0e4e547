import type { RunContext, VerifierResult } from '../../core/model/verdict.ts';
import { categoryMatcher } from '../../core/policy/categories.ts';
import { readChanges } from '../../io/git/changes.ts';
import { withRange } from '../../io/git/range.ts';
import { type MeasuredOptions, overlay, policyFor, withCommand } from '../running/measured-settings.ts';
import { withNotices } from '../running/notices.ts';
import { withBothSides } from '../running/workspace.ts';
import { ask, type Database } from './database/connection.ts';
import { withEmbeddedDatabase } from './database/embedded.ts';
import { withScratchDatabase } from './database/scratch.ts';
import { databaseEnvironment } from './environment.ts';
import { isMigrationFile } from './judge/files.ts';
import { judgeMigrations } from './judge/judge.ts';
import { measureMigrations } from './measure.ts';
import { withRelay } from './relay/relay.ts';
import { migrationsResult } from './result.ts';
import { MigrationsSettings } from './settings.ts';

/** A setting that is left out comes from the policy. */
export type VerdictMigrationsOptions = MeasuredOptions & Partial<MigrationsSettings>;

/** Whether a change's migrations apply, and what they do to the tables that the base has. */
export function verdictMigrations(
  options: VerdictMigrationsOptions,
  context: RunContext = {},
): Promise<VerifierResult> {
  return withRange(options, async (range) => {
    const policy = await policyFor(range, options);
    const settings = withCommand(overlay(MigrationsSettings, policy.verifiers.migrations, options), 'migrations');
    const changes = await readChanges(range.repo, range.base, range.tree);
    const inCategory = categoryMatcher(policy, 'migrations');
    const touchesMigrations = changes.some(({ path }) => isMigrationFile(path, inCategory));
    return withDatabase(settings, context, async (database) => {
      const version = await ask<string>(database, 'show server_version');
      const measurement = await withRelay(database, (relay) =>
        withBothSides(range, { ...settings, env: databaseEnvironment(process.env, relay.url) }, context, (sides) =>
          measureMigrations({
            command: settings.command,
            database,
            relay,
            sides,
            touchesMigrations,
            onProgress: context.onProgress,
          }),
        ),
      );
      const server = `${database.embedded ? 'embedded ' : ''}PostgreSQL ${version}`;
      return withNotices(range, migrationsResult(judgeMigrations(measurement, changes, inCategory), server, range));
    });
  });
}

function withDatabase<T>(
  { databaseUrl: url, timeoutSeconds }: MigrationsSettings,
  { signal, onProgress }: RunContext,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  onProgress?.({ message: 'Starting PostgreSQL' });
  if (url === undefined) return withEmbeddedDatabase({ timeoutSeconds, signal }, work);
  return withScratchDatabase({ url, timeoutSeconds }, work);
}
