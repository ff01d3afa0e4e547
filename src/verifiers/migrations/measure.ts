import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { type CommandRun, couldNotStart } from '../running/shell.ts';
import type { Side } from '../running/side.ts';
import { commandFailed, FRESH_CHECKOUT, type Workspace } from '../running/workspace.ts';
import { ALL_TABLES } from './database/catalog.ts';
import { ask, type Database } from './database/connection.ts';
import { isServersFault, type MigrationRuns, newRefusals } from './judge/judge.ts';
import { judgeTables } from './judge/tables.ts';
import type { Recording, Table } from './observations.ts';
import type { Relay } from './relay/relay.ts';
import { quotedSql } from './result.ts';

export interface Bench {
  command: string;
  database: Database;
  relay: Relay;
  sides: Record<Side, Workspace>;
  /** The change adds or alters a migration file. */
  touchesMigrations: boolean;
  onProgress?: RunContext['onProgress'];
}

const ONLY_POSTGRES = 'Only PostgreSQL can be measured, and the command must take it from DATABASE_URL or PGHOST.';
const USE_A_SERVER = 'If the embedded database is the cause, name a server with --database-url.';
/** The machine lacks something, which is no fault of a migration. */
const LACKS_SOMETHING =
  /ModuleNotFound|No module named|Cannot find (module|package)|LoadError|GemNotFound|ENOTFOUND|ECONNREFUSED|Connection refused|EAI_AGAIN|ENOSPC|out of memory/i;

/** Migrates the base twice, then the head. The second run shows what the tool does when it has nothing to do. */
export async function measureMigrations(bench: Bench): Promise<MigrationRuns> {
  const { database, sides } = bench;
  const readTables = (): Promise<Table[]> => ask(database, ALL_TABLES);

  const [firstRun, base] = await migrate(bench, 'base');
  if (firstRun.exitCode !== 0) throw failure(bench, 'base', firstRun, base);
  const first = await readTables();

  const [idleRun, idle] = await migrate(bench, 'base', first);
  const before = await readTables();
  const routine = judgeTables(first, idle.steps, before);
  const mustSkip = 'It must skip the migrations that the database already has.';
  if (idleRun.exitCode !== 0) throw commandFailed('The second run of the command', sides.base, idleRun, mustSkip);
  if (routine.some(({ kind }) => kind === 'drop_table')) {
    throw new PermitError('COMMAND_FAILED', `The command drops tables each time that it runs. ${mustSkip}`);
  }

  const [run, head] = await migrate(bench, 'head', before);
  const recorded = { base, idle, head };
  const refusal = newRefusals(recorded).at(-1);
  if (refusal && isServersFault(refusal)) throw failure(bench, 'head', run, head);
  if (run.exitCode === 0 && head.connections === 0) {
    throw new PermitError('COMMAND_FAILED', `The command never connected to our database. ${ONLY_POSTGRES}`);
  }
  const measured = { ...recorded, routine, before, after: await readTables() };
  if (run.exitCode === 0) return measured;
  if (hasDied(run)) throw failure(bench, 'head', run, head);
  if (refusal) return { ...measured, failure: { statement: refusal.statement, message: refusal.message } };
  return { ...measured, failure: { message: await blameTool(bench, run, head) } };
}

/** The tool itself may refuse, as for two migrations with one parent. That counts if it repeats, and the base still runs. */
async function blameTool(bench: Bench, run: CommandRun, head: Recording): Promise<string> {
  const unexplained = failure(bench, 'head', run, head);
  const lines = bench.sides.head.lastLines();
  if (!bench.touchesMigrations || lines.some((line) => LACKS_SOMETHING.test(line))) throw unexplained;
  const [again] = await migrate(bench, 'head');
  const [control] = await migrate(bench, 'base');
  if (again.exitCode !== run.exitCode || control.exitCode !== 0) throw unexplained;
  return lines.findLast((line) => /error/i.test(line))?.trim() ?? lines.at(-1) ?? `exit code ${run.exitCode}`;
}

async function migrate(bench: Bench, side: Side, watched?: Table[]): Promise<[CommandRun, Recording]> {
  bench.onProgress?.({ message: `Migrating ${side}` });
  const [run, recording] = await bench.relay.record(() => bench.sides[side].run(bench.command), watched);
  if (recording.lost !== undefined) {
    const next = bench.database.embedded ? USE_A_SERVER : "See the server's log.";
    throw new PermitError('NETWORK', `PostgreSQL stopped serving on ${side} (${recording.lost}). ${next}`);
  }
  // A query may still be running, so the database is asked nothing more.
  if (run.timedOut) {
    const { message } = commandFailed('The command', bench.sides[side], run, '');
    throw new PermitError('COMMAND_FAILED', bench.database.embedded ? `${message} ${USE_A_SERVER}` : message);
  }
  return [run, recording];
}

/** A shell reports a child that a signal ended as 128 and the signal's number. */
function hasDied(run: CommandRun): boolean {
  return run.exitCode === null || couldNotStart(run) || (run.exitCode > 128 && run.exitCode < 160);
}

function failure(
  { sides, database }: Bench,
  side: Side,
  run: CommandRun,
  { connections, refusals }: Recording,
): PermitError {
  const refusal = refusals.findLast(({ code }) => code !== '25P02');
  if (refusal && !hasDied(run)) {
    const next = database.embedded ? USE_A_SERVER : 'Check that the server has what the migrations need.';
    const what = `PostgreSQL refused "${quotedSql(refusal.statement, 120)}" on ${side} (${quotedSql(refusal.message, 200)})`;
    return new PermitError('COMMAND_FAILED', `${what}. ${next}`);
  }
  const next = side === 'base' && connections === 0 ? `${FRESH_CHECKOUT} ${ONLY_POSTGRES}` : FRESH_CHECKOUT;
  return commandFailed('The command', sides[side], run, next);
}
