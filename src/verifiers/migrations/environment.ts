/** Whatever could lead a migration to a database of the caller's. */
const NAMES_A_DATABASE = /^(PG|POSTGRES|DB_|DATABASE_)|_DATABASE_UR[IL]$/i;
const DATABASE_ADDRESS = /^(jdbc:)?(postgres(ql)?|postgis|ecto|mysql2?|mariadb|sqlserver)(\+\w+)?:\/\//i;

/** Changes to our environment, for the set-up and the command. Undefined removes a variable. */
export function databaseEnvironment(ours: NodeJS.ProcessEnv, url: URL): NodeJS.ProcessEnv {
  const callers = Object.entries(ours).filter(
    ([name, value]) => NAMES_A_DATABASE.test(name) || DATABASE_ADDRESS.test(value ?? ''),
  );
  return {
    ...Object.fromEntries(callers.map(([name]) => [name, undefined])),
    DATABASE_URL: url.href,
    PGHOST: url.hostname,
    PGPORT: url.port,
    PGUSER: decodeURIComponent(url.username),
    PGPASSWORD: url.password,
    PGDATABASE: url.pathname.slice(1),
    PGSSLMODE: 'disable',
  };
}
