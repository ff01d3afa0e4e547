import type { FileChange } from '../../../core/model/change.ts';
import { splitStatements, touchesTables } from '../statements.ts';
import type { MigrationFinding } from './finding.ts';

/** Numbered or dated, by its own name or its folder's. Alembic names its revisions by a hash. */
const NUMBERED = /(^|\/)(([vmu]|version|migration)?_?\d[^/]*(\/[^/]+\.sql)?|versions\/(?!__init__)[^/]+)$/i;
/** What tools keep beside their migrations, and change as they go: snapshots, sums, and Flyway's repeatable scripts. */
const BOOKKEEPING = /\.(json|toml|sum|lock|snap)$|(^|\/)R__[^/]*$/;
/** A way back has run on no database, and one Liquibase file holds many migrations. */
const MAY_CHANGE = /(^|[/._-])(down|undo|rollback)\.\w+$|(^|\/)U\d[^/]*$|changelog/i;

export interface MigrationPaths {
  /** Whether the policy puts a path in the `migrations` category. */
  inCategory(path: string): boolean;
  /** The statements that the base ran on an empty database, and did not run again. */
  ranOnce: ReadonlySet<string>;
}

export function isMigrationFile(path: string, inCategory: MigrationPaths['inCategory']): boolean {
  return inCategory(path) && NUMBERED.test(path) && !BOOKKEEPING.test(path);
}

/** Changes to migrations that the base already had. */
export function judgeFiles(
  changes: readonly FileChange[],
  { inCategory, ranOnce }: MigrationPaths,
): MigrationFinding[] {
  return changes.flatMap(({ status, oldPath: file, path, before, after, added, removed }): MigrationFinding[] => {
    if (status === 'added' || !(isMigrationFile(file, inCategory) || hasRun(file, before, ranOnce))) return [];
    if (status === 'deleted') return [{ kind: 'changed_history', file, reason: `${file} is deleted` }];
    const isEdited = added.length + removed.length > 0 || before !== after;
    if (!isEdited)
      return path === file ? [] : [{ kind: 'changed_history', file, reason: `${file} is moved to ${path}` }];
    // Git calls a squash a rename when the new file is much like an old one.
    const isSure = path === file && !MAY_CHANGE.test(file);
    const statement = (added[0] ?? removed[0])?.text.trim();
    const reason = `${file}, which the base already had, is edited`;
    return [{ kind: isSure ? 'edited_migration' : 'changed_history', file, statement, reason }];
  });
}

/** Finds a migration in SQL outside the usual folders. It must be numbered, since a schema dump may read the same. */
function hasRun(path: string, sql: string | undefined, ranOnce: ReadonlySet<string>): boolean {
  if (sql === undefined || !path.endsWith('.sql') || !NUMBERED.test(path) || BOOKKEEPING.test(path)) return false;
  const statements = splitStatements(sql).filter(({ text }) => touchesTables(text));
  return statements.length > 0 && statements.every(({ text }) => ranOnce.has(text));
}
