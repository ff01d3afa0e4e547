import type { Step, Table } from '../observations.ts';
import { isConcurrent } from '../statements.ts';
import type { MigrationFinding } from './finding.ts';
import { narrows } from './narrowing.ts';

/** What a run did to the tables that were there before it. A table is known by its oid, so a rename is no drop. */
export function judgeTables(
  before: readonly Table[],
  steps: readonly Step[],
  after: readonly Table[],
): MigrationFinding[] {
  const find = (tables: readonly Table[], oid: number): Table | undefined => tables.find((table) => table.oid === oid);
  return before.flatMap((original) => {
    const findings: MigrationFinding[] = [];
    const causes = new Map<string, string>();
    let previous: Table | undefined = original;
    for (const step of steps.filter(({ sought }) => sought.includes(original.oid))) {
      const current = find(step.tables, original.oid);
      const known = breakages(original, previous).map(keyOf);
      for (const key of breakages(original, current).map(keyOf))
        if (!known.includes(key)) causes.set(key, step.statement);
      if (previous && current) {
        // An empty table takes a required column with no default. A full one refuses it, whatever follows.
        const refused = breakages(previous, current).filter(({ kind }) => kind === 'required_column');
        const found = [...refused, ...blocking(previous, current, step)];
        findings.push(...found.map((finding) => ({ ...finding, table: original.name, statement: step.statement })));
      }
      previous = current;
    }
    const lasting = breakages(original, find(after, original.oid))
      .filter((finding) => !findings.some((found) => keyOf(found) === keyOf(finding)))
      .map((finding) => ({ ...finding, statement: causes.get(keyOf(finding)) }));
    return [...lasting, ...findings];
  });
}

function keyOf({ kind, column }: MigrationFinding): string {
  return `${kind} ${column}`;
}

/** What breaks code that was written for `old`, as the deployed code is while the migration runs. */
function breakages(old: Table, now: Table | undefined): MigrationFinding[] {
  const table = old.name;
  if (!now) return [{ kind: 'drop_table', table, reason: `${table} is dropped` }];
  const findings: MigrationFinding[] = [];
  const add = (kind: MigrationFinding['kind'], column: string, what: string): void =>
    void findings.push({ kind, table, column, reason: `${table}.${column} ${what}` });
  if (now.name !== table) findings.push({ kind: 'rename_table', table, reason: `${table} is renamed to ${now.name}` });
  for (const { number, name, type, nullable, required } of old.columns) {
    const column = now.columns.find((candidate) => candidate.number === number);
    if (!column) add('drop_column', name, 'is dropped');
    if (column && column.name !== name) add('rename_column', name, `is renamed to ${column.name}`);
    if (column?.required && !required && !nullable) add('dropped_default', name, 'is required and loses its default');
    if (column && narrows(type, column.type)) {
      const lost = column.type.labels && type.labels?.filter((label) => !column.type.labels?.includes(label));
      add('narrow_type', name, lost ? `loses ${lost.join(', ')}` : `narrows from ${type.name} to ${column.type.name}`);
    }
  }
  for (const { number, name, required } of now.columns) {
    const isNew = !old.columns.some((column) => column.number === number);
    if (isNew && required) add('required_column', name, 'is new and required, with no default');
  }
  return findings;
}

/** Work that grows with the table, done while writes to it wait. */
function blocking(old: Table, now: Table, { statement, locks, scans, scansBefore }: Step): MigrationFinding[] {
  const { oid, name } = old;
  const hadLock = locks[oid] !== undefined || (scansBefore === undefined && !isConcurrent(statement));
  if (!hadLock) return [];
  const under = `while ${locks[oid] ?? 'a lock'} blocks writes`;
  if (now.file !== old.file) {
    if (/^TRUNCATE\b/i.test(statement)) return [{ kind: 'table_emptied', reason: `${name} is emptied` }];
    return [{ kind: 'table_rewrite', reason: `${name} is rewritten ${under}` }];
  }
  if (now.indexFiles.some((file) => !old.indexFiles.includes(file))) {
    return [{ kind: 'blocking_index', reason: `${name} is indexed ${under}` }];
  }
  const isScanned = scansBefore !== undefined && (scans[oid] ?? 0) > (scansBefore[oid] ?? 0);
  // A foreign key's check looks up the table that it points at, once for each row of its own. That one is judged.
  const isLookedUp =
    /^ALTER TABLE\b/i.test(statement) && now.incomingKeys.some((key) => !old.incomingKeys.includes(key));
  return isScanned && !isLookedUp ? [{ kind: 'blocking_scan', reason: `${name} is scanned ${under}` }] : [];
}
