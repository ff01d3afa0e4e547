import { needsOwnQuery } from '../statements.ts';

const USER_TABLES = `
  select c.oid from pg_class c join pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'`;

const COLUMNS = `
  select coalesce(json_agg(json_build_object(
    'number', a.attnum,
    'name', a.attname,
    'nullable', not (a.attnotnull or t.typnotnull),
    'required', (a.attnotnull or t.typnotnull) and not a.atthasdef and a.attidentity = '' and t.typdefault is null,
    'type', json_build_object(
      'name', case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod) else format_type(t.oid, a.atttypmod) end,
      'labels', (select json_agg(enumlabel) from pg_enum where enumtypid in (t.oid, t.typelem, t.typbasetype)))
  ) order by a.attnum), '[]')
  from pg_attribute a join pg_type t on t.oid = a.atttypid
  where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped`;

/** A `Table[]` as JSON, for the oids that a query gives. */
function tablesAmong(oids: string): string {
  return `
    select coalesce(json_agg(json_build_object(
      'oid', c.oid::int8,
      'name', case n.nspname when 'public' then '' else n.nspname || '.' end || c.relname,
      'file', c.relfilenode::int8,
      'indexFiles', array(
        select f.relfilenode::int8 from pg_index i join pg_class f on f.oid = i.indexrelid
        where i.indrelid = c.oid and f.relfilenode <> 0),
      'incomingKeys', array(
        select oid::int8 from pg_constraint where confrelid = c.oid and conrelid <> c.oid and convalidated),
      'columns', (${COLUMNS})
    ) order by c.oid), '[]')
    from pg_class c join pg_namespace n on n.oid = c.relnamespace where c.oid in (${oids})`;
}

export const ALL_TABLES = tablesAmong(USER_TABLES);

/**
 * `Scans` as JSON. Index scans count too, since the plan for an empty table says nothing of the plan for a full one.
 * The counters start again at no fixed time between transactions, so only a difference within one has a meaning.
 */
function scansAmong(oids: string): string {
  return `
    select coalesce(json_object_agg(oid, scans), '{}') from (
      select w.oid, pg_stat_get_xact_numscans(w.oid) + (
        select coalesce(sum(pg_stat_get_xact_numscans(indexrelid)), 0) from pg_index where indrelid = w.oid) as scans
      from (${oids}) w
    ) s where scans > 0`;
}

/** Queries for a session of the migrate command to run around a statement. Each gives one JSON value. */
export interface Probes {
  before: string;
  after(statement: string): string;
}

export function probesFor(oids: readonly number[]): Probes {
  const watched = `select unnest('{${oids.join(',')}}'::oid[]) as oid`;
  const blocking = `array['ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock']`;
  const held = `
    select distinct on (relation) relation as oid, mode from pg_locks
    where pid = pg_backend_pid() and locktype = 'relation' and mode = any (${blocking}) and relation in (${watched})
    order by relation, array_position(${blocking}, mode) desc`;
  const sighting = (sought: string): string => `
    with held as (${held}), sought as (${sought})
    select json_build_object(
      'locks', (select coalesce(json_object_agg(oid, mode), '{}') from held),
      'scans', (${scansAmong('select oid from held')}),
      'sought', array(select oid::int8 from sought),
      'tables', (${tablesAmong('select oid from sought')}))`;
  const [ofLocked, ofAll] = [sighting('select oid from held'), sighting(watched)];
  // Describing every table after every statement would be slow. Few statements change one that they leave unlocked.
  const leavesNoLock = (text: string): boolean => needsOwnQuery(text) || /^ALTER (SCHEMA|TYPE|DOMAIN)\b/i.test(text);
  return { before: scansAmong(watched), after: (text) => (leavesNoLock(text) ? ofAll : ofLocked) };
}
