export interface ColumnType {
  /** As PostgreSQL prints it, such as `character varying(20)`. For a domain, the type under it. */
  name: string;
  /** The values of an enum, or of an array's. */
  labels: string[] | null;
}

export interface Column {
  /** Its place in the table, which a rename keeps and a new column never takes. */
  number: number;
  name: string;
  type: ColumnType;
  nullable: boolean;
  /** NOT NULL, with nothing that fills it. */
  required: boolean;
}

export interface Table {
  oid: number;
  /** With its schema, unless that is `public`. */
  name: string;
  /** A rewrite gives a table a new file, and a build gives one to an index. */
  file: number;
  indexFiles: number[];
  /** The oids of the validated foreign keys of other tables that point at it. */
  incomingKeys: number[];
  columns: Column[];
}

/** How often a session has scanned each table, by oid. */
export type Scans = Record<number, number>;

/** What a session sees right after a statement, while it still holds the statement's locks. */
export interface TablesSeen {
  /** Its strongest lock on each table, of those that block writes. */
  locks: Record<number, string>;
  scans: Scans;
  /** The tables that were looked for. One that is not in `tables` is gone. */
  sought: number[];
  tables: Table[];
}

export interface Step extends TablesSeen {
  statement: string;
  /** Undefined when the statement ran alone, so that its locks were gone before we could look. */
  scansBefore?: Scans;
}

/** A statement that the database answered with an error. */
export interface SqlError {
  statement: string;
  /** The SQLSTATE. */
  code: string;
  message: string;
}

/** What one run of the migrate command did. */
export interface Recording {
  connections: number;
  statements: Set<string>;
  steps: Step[];
  refusals: SqlError[];
  /** Why the database stopped serving, if it did. */
  lost?: string;
}
