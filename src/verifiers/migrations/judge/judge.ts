import type { FileChange } from '../../../core/model/change.ts';
import type { Recording, SqlError, Table } from '../observations.ts';
import { isWrite } from '../statements.ts';
import { isMigrationFile, judgeFiles } from './files.ts';
import { MIGRATION_RULES, type MigrationFinding } from './finding.ts';
import { judgeTables } from './tables.ts';

export interface Recordings {
  /** The base, on an empty database. */
  base: Recording;
  /** The base again, with nothing left to apply. */
  idle: Recording;
  head: Recording;
}

export interface MigrationRuns extends Recordings {
  /** What the idle run did, such as reading the tool's own table under a lock. */
  routine: MigrationFinding[];
  before: Table[];
  after: Table[];
  /** Why the head's migrations did not apply. */
  failure?: { statement?: string; message: string };
}

export interface MigrationsJudgement {
  /** Worst first. */
  findings: MigrationFinding[];
  /** The head's statements that write, and that the idle run did not send. */
  applied: string[];
}

export function judgeMigrations(
  measurement: MigrationRuns,
  changes: readonly FileChange[],
  inCategory: (path: string) => boolean,
): MigrationsJudgement {
  const { base, idle, head, routine, before, after, failure } = measurement;
  const notRoutine = ({ statements }: Recording): string[] => [...statements].filter((s) => !idle.statements.has(s));
  const applied = notRoutine(head).filter(isWrite);
  const isRoutine = ({ kind, table, statement }: MigrationFinding): boolean =>
    routine.some((usual) => usual.kind === kind && usual.table === table && usual.statement === statement);
  const findings = [
    ...judgeTables(before, head.steps, after).filter((finding) => !isRoutine(finding)),
    ...judgeFiles(changes, { inCategory, ranOnce: new Set(notRoutine(base)) }),
  ];
  if (failure) {
    const { statement, message } = failure;
    const reason = `the migrations do not apply: ${message}`;
    findings.push({ kind: 'does_not_apply', table: tableNamedIn(statement, before), statement, reason });
  } else {
    for (const { statement, message } of newRefusals(measurement).filter((refusal) => isWrite(refusal.statement))) {
      const reason = `the command went on after an error: ${message}`;
      findings.push({ kind: 'ignored_error', table: tableNamedIn(statement, before), statement, reason });
    }
    const added = changes.find(({ status, path }) => status === 'added' && isMigrationFile(path, inCategory));
    if (added && applied.length === 0) {
      findings.push({ kind: 'not_run', file: added.path, reason: `${added.path} is new, but nothing was applied` });
    }
  }
  const order = Object.keys(MIGRATION_RULES);
  return { findings: findings.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind)), applied };
}

/** Tools provoke some errors on every run, as when they look for their own table. After an error, all else is refused. */
export function newRefusals({ idle, head }: Recordings): SqlError[] {
  const isUsual = ({ statement, code }: SqlError): boolean =>
    idle.refusals.some((usual) => usual.statement === statement && usual.code === code);
  return head.refusals.filter((refusal) => refusal.code !== '25P02' && !isUsual(refusal));
}

/** The same statement could well apply in production. */
export function isServersFault({ statement, code, message }: SqlError): boolean {
  // Connections, resources, limits on time, the system; privileges; what PGlite's one session does to two connections.
  const byCode = /^(08|40|53|57|58|XX|3D|55P03|42501|42P05|26000)/.test(code);
  const lacksObject = /^(role|collation|extension|language|tablespace|unrecognized configuration parameter) "/;
  return byCode || lacksObject.test(message) || (code === '0A000' && /^CREATE EXTENSION\b/i.test(statement));
}

function tableNamedIn(statement: string | undefined, tables: readonly Table[]): string | undefined {
  const words =
    statement
      ?.replaceAll('"', '')
      .replaceAll('public.', '')
      .split(/[\s(),]+/) ?? [];
  return words.find((word) => tables.some(({ name }) => name === word));
}
