const NAMES_A_DATABASE =
  /^(PG|POSTGRES|MYSQL_|MONGO|REDIS_|RDS_|TYPEORM_|DB_|DATABASE_|ConnectionStrings_)|_(DB|DATABASE|DATASOURCE|POSTGRES)_(HOST|PORT|NAME|USER|PASS|UR[IL]|DSN)/i;
const DATABASE_URL =
  /^["'\s]*((jdbc|r2dbc):|(postgres(ql)?|postgis|ecto|prisma|cockroachdb|mysql2?|mariadb|sqlserver|mssql|sqlite3?|mongodb|rediss?)(\+\w+)?:\/\/)/i;
/** As libpq and ADO.NET take it. */
const CONNECTION_STRING = /(^|[\s;"'])(dbname|database|initial catalog) ?=/i;

/**
 * Changes to our environment that remove whatever could lead the code under test to a database of the caller's.
 * A variable that one of `commands` spells out, as `$NAME`, is meant for it and stays.
 */
export function withoutDatabases(
  ours: NodeJS.ProcessEnv,
  commands: readonly (string | undefined)[] = [],
): Record<string, undefined> {
  const asked: string[] = commands.join('\n').match(/(?<=\$\{?)\w+/g) ?? [];
  const found = Object.entries(ours).filter(
    ([name, value = '']) => NAMES_A_DATABASE.test(name) || DATABASE_URL.test(value) || CONNECTION_STRING.test(value),
  );
  return Object.fromEntries(found.filter(([name]) => !asked.includes(name)).map(([name]) => [name, undefined]));
}
