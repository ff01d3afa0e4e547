/** One SQL statement. */
export interface SqlStatement {
  /** As it was sent, without its semicolon. */
  source: string;
  /** On one line and without comments, to compare and to show. */
  text: string;
}

const TOKEN = new RegExp(
  [
    /--[^\n\r]*|\/\*|\s+/,
    /[eE]'(?:[^'\\]+|\\[\s\S]|'')*'?/,
    /'[^']*'?|"[^"]*"?/,
    /\$(?:[a-zA-Z_\x80-\uffff][\w\x80-\uffff]*)?\$/,
    /[\w\x80-\uffff][\w$\x80-\uffff]*|[\s\S]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);

/** Cuts where PostgreSQL does: at a semicolon outside quotes, comments, parentheses and a BEGIN ATOMIC body. */
export function splitStatements(sql: string): SqlStatement[] {
  const statements: SqlStatement[] = [];
  let [source, text, previous, parentheses, blocks] = ['', '', '', 0, 0];
  const finish = (): void => {
    if (text.trim() !== '') statements.push({ source, text: text.trim() });
    [source, text] = ['', ''];
  };
  for (const token of tokensOf(sql)) {
    if (token === ';' && parentheses <= 0 && blocks === 0) {
      finish();
      continue;
    }
    source += token;
    if (/^(\s|--|\/\*)/.test(token)) {
      if (!text.endsWith(' ')) text += ' ';
      continue;
    }
    text += token.replace(/\s+/g, ' ');
    const word = token.toUpperCase();
    parentheses += Number(word === '(') - Number(word === ')');
    if (word === 'ATOMIC' && previous === 'BEGIN') blocks++;
    else if (blocks > 0) blocks += Number(word === 'CASE') - Number(word === 'END');
    previous = word;
  }
  finish();
  return statements;
}

function* tokensOf(sql: string): Generator<string> {
  for (let start = 0; start < sql.length; ) {
    TOKEN.lastIndex = start;
    const token = TOKEN.exec(sql)?.[0] ?? sql.slice(start);
    let end = start + token.length;
    if (token === '/*') end = endOfComment(sql, end);
    else if (/^\$.*\$$/.test(token))
      end = sql.includes(token, end) ? sql.indexOf(token, end) + token.length : sql.length;
    yield sql.slice(start, end);
    start = end;
  }
}

/** Block comments nest. */
function endOfComment(sql: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(sql);
    if (!mark) return sql.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

/** It may change or scan a table. The others steer the session, and some must come first in their transaction. */
export function touchesTables(text: string): boolean {
  return isQuery(text) || isWrite(text);
}

function isQuery(text: string): boolean {
  return /^(SELECT|WITH|EXECUTE)\b/i.test(text);
}

export function isWrite(text: string): boolean {
  return /^(ALTER|CREATE|DROP|TRUNCATE|INSERT|UPDATE|DELETE|MERGE|DO|CALL|VACUUM|CLUSTER|REINDEX|REPACK)\b/i.test(text);
}

export function isConcurrent(text: string): boolean {
  return /^((CREATE (UNIQUE )?|DROP )INDEX|REINDEX\b.*|REPACK\b.*|ALTER TABLE .* DETACH .*) ?\bCONCURRENTLY\b/i.test(
    text,
  );
}

/** It makes transactions of its own, so PostgreSQL refuses it in the company of another statement. */
export function needsOwnQuery(text: string): boolean {
  const always = /^(VACUUM|CLUSTER|REINDEX|REPACK|CALL|\w+ (DATABASE|SUBSCRIPTION))\b/i;
  return isConcurrent(text) || always.test(text) || /^DO\b.*\b(COMMIT|ROLLBACK)( AND CHAIN)? ?;/i.test(text);
}

/** It would change something on the server outside the given database. */
export function reachesBeyond(text: string, database: string): boolean {
  const altered = /^ALTER DATABASE "?([^" ]+)"? (?!RENAME\b)/i.exec(text)?.[1];
  return altered !== database && /^((CREATE|ALTER|DROP) (DATABASE|TABLESPACE)|ALTER SYSTEM)\b/i.test(text);
}
