import { withoutDatabases } from '../running/callers-databases.ts';

/** Changes to our environment, for the set-up and the command. Undefined removes a variable. */
export function databaseEnvironment(ours: NodeJS.ProcessEnv, url: URL): NodeJS.ProcessEnv {
  return {
    ...withoutDatabases(ours),
    DATABASE_URL: url.href,
    PGHOST: url.hostname,
    PGPORT: url.port,
    PGUSER: decodeURIComponent(url.username),
    PGPASSWORD: url.password,
    PGDATABASE: url.pathname.slice(1),
    PGSSLMODE: 'disable',
  };
}
