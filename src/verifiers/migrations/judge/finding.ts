/** Worst first. Each kind has its severity, and the safe way to do the same. */
export const MIGRATION_RULES = {
  does_not_apply: ['error', "Make it apply to a database that has the base's migrations."],
  drop_table: ['error', 'First deploy code that no longer uses the table, then drop it in a change of its own.'],
  drop_column: ['error', 'First deploy code that ignores the column, then drop it in a change of its own.'],
  rename_table: ['error', 'Create the new table, write to both, backfill, move the reads, then drop the old one.'],
  rename_column: ['error', 'Add the new column, write to both, backfill, move the reads, then drop the old one.'],
  narrow_type: ['error', 'Keep the type and add a CHECK as NOT VALID, or move to a new column in steps.'],
  required_column: [
    'error',
    'Give it a default that stays in the database, or let it be null until all code fills it.',
  ],
  edited_migration: [
    'error',
    'Restore the file and add a new migration: a database that ran it will not run it again.',
  ],
  dropped_default: ['warning', 'Check that all deployed code fills the column before its default goes.'],
  table_emptied: ['warning', 'Delete in batches, once no code needs the rows.'],
  table_rewrite: ['warning', 'Add a new column with no volatile default, and backfill it in batches.'],
  blocking_index: [
    'warning',
    'Build it CONCURRENTLY, outside a transaction. For a constraint, then ADD CONSTRAINT … USING INDEX.',
  ],
  blocking_scan: [
    'warning',
    'Add a constraint as NOT VALID (for NOT NULL, a CHECK first). VALIDATE it, or backfill, in a later transaction.',
  ],
  ignored_error: ['warning', 'Make the command stop at an error. For psql, pass -v ON_ERROR_STOP=1.'],
  changed_history: [
    'warning',
    'Check that every database has run the old migration, and that new ones end up the same.',
  ],
  not_run: ['warning', 'Check that the command runs the migrations in that folder.'],
} as const;

export type MigrationRule = keyof typeof MIGRATION_RULES;

export interface MigrationFinding {
  kind: MigrationRule;
  reason: string;
  table?: string;
  column?: string;
  statement?: string;
  file?: string;
}
