import type { Probes } from '../database/catalog.ts';
import type { Database } from '../database/connection.ts';
import type { Recording, Scans, TablesSeen } from '../observations.ts';
import { needsOwnQuery, reachesBeyond, type SqlStatement, splitStatements, touchesTables } from '../statements.ts';
import { message, stringsOf, type Wire, type WireMessage } from './wire.ts';

export interface Observer {
  database: Database;
  recording: Recording;
  /** Without them, statements are only recorded. */
  probes?: Probes;
  /** The connections that are being served. */
  open: Set<object>;
}

/** One statement that the server is to run: the command's, or a probe of ours beside it. */
interface Part {
  sql: string;
  /** The command's statement that it is, or looks at. */
  statement: string;
  /** Takes a probe's value. */
  take?: (value: unknown) => void;
}

/** What ends the server's answer to Parse, Bind, Describe, Execute and Close. */
const LAST_OF_ANSWER: Record<string, string> = { P: '1', B: '2', D: 'Tn', E: 'CIs', C: '3' };
/** Notices, notifications and changed settings come at any time. */
const UNASKED = 'NAS';
const PROBE = 'permit_probe';

/**
 * Relays one connection of the migrate command, and puts a probe before and after each statement.
 * The probes share the statement's transaction, so they see its locks. The command never sees them.
 */
export class RelayedSession {
  private readonly client: Wire;
  private readonly server: Wire;
  private readonly observer: Observer;
  private readonly prepared = new Map<string, string>();
  private readonly portals = new Map<string, string>();
  private latest = '';

  constructor(client: Wire, server: Wire, observer: Observer) {
    this.client = client;
    this.server = server;
    this.observer = observer;
  }

  async run(): Promise<void> {
    // After an error in the extended protocol, the server skips everything up to the next Sync.
    let skipping = false;
    for (let request = await this.client.read(); request.type !== 'X'; request = await this.client.read()) {
      if (request.type === 'S' || request.type === 'F') {
        skipping = false;
        this.server.write(request);
        await this.relayUntil('Z', this.latest);
      } else if (skipping) continue;
      else if (request.type === 'Q') await this.simpleQuery(stringsOf(request.body, 1).join(''));
      else if (request.type in LAST_OF_ANSWER) skipping = !(await this.extended(request));
    }
  }

  /** All parts go as one query, which keeps the transaction that PostgreSQL puts around several statements. */
  private async simpleQuery(sql: string): Promise<void> {
    const statements = splitStatements(sql);
    const parts = statements.flatMap((statement) => this.partsOf(statement));
    const isLone = statements.length === 1 && needsOwnQuery(statements[0]?.text ?? '');
    const afterwards = isLone ? parts.splice(1) : [];
    const separator = '\n;';
    this.server.write(message('Q', parts.map((part) => part.sql).join(separator)));
    let [done, failed] = [0, false];
    let reply = await this.server.read();
    for (; reply.type !== 'Z'; reply = await this.server.read()) {
      const part = parts[done] ?? parts.at(-1);
      if (reply.type === 'E') {
        // A syntax error stops the query before its first part runs, and only its position tells the statement.
        let left = Number(fieldOf(reply, 'P'));
        const pointedAt = parts.find(({ sql }) => {
          left -= [...sql].length + separator.length;
          return left <= 0;
        });
        this.refuse(reply, (pointedAt ?? part)?.statement ?? '');
        failed = true;
      } else await this.deliver(reply, part?.take);
      if (reply.type === 'C') done++;
    }
    for (const { sql, statement, take } of failed ? [] : afterwards) {
      this.server.write(message('Q', sql));
      reply = await this.relayUntil('Z', statement, take);
    }
    this.client.write(reply);
  }

  /** False after an error. */
  private async extended(request: WireMessage): Promise<boolean> {
    const { type, body } = request;
    const [name = '', second = ''] = stringsOf(body, 2);
    if (type === 'P') {
      this.latest = splitStatements(second)[0]?.text ?? '';
      this.prepared.set(name, this.latest);
      const instead = this.insteadOf(this.latest);
      return this.exchange(instead ? message('P', name, instead, Buffer.alloc(2)) : request);
    }
    if (type === 'B') {
      this.latest = this.prepared.get(second) ?? '';
      this.portals.set(name, this.latest);
    }
    if (type !== 'E') return this.exchange(request);
    this.latest = this.portals.get(name) ?? '';
    for (const { sql, take } of this.partsOf({ source: '', text: this.latest })) {
      for (const next of take ? probeMessages(sql) : [request]) if (!(await this.exchange(next, take))) return false;
    }
    return true;
  }

  private async exchange(request: WireMessage, take?: Part['take']): Promise<boolean> {
    this.server.write(request, message('H'));
    return (await this.relayUntil(`${LAST_OF_ANSWER[request.type]}E`, this.latest, take)).type !== 'E';
  }

  private partsOf({ source, text: statement }: SqlStatement): Part[] {
    const { probes, recording } = this.observer;
    recording.statements.add(statement);
    const own = { sql: this.insteadOf(statement) ?? source, statement };
    if (!probes || !touchesTables(statement)) return [own];
    let scansBefore: Scans | undefined;
    const before = (scans: unknown): void => {
      scansBefore = scans as Scans;
    };
    const after = (seen: unknown): void =>
      void recording.steps.push({ ...(seen as TablesSeen), statement, scansBefore });
    const last = { sql: probes.after(statement), statement, take: after };
    return needsOwnQuery(statement) ? [own, last] : [{ sql: probes.before, statement, take: before }, own, last];
  }

  /** An error to raise in place of a statement that must not run. */
  private insteadOf(statement: string): string | undefined {
    const { name, embedded } = this.observer.database;
    const raise = (why: string): string => `do $$ begin raise insufficient_privilege using message = '${why}'; end $$`;
    if (reachesBeyond(statement, name)) return raise('the command may change only the database that it is given');
    if (embedded && /^COPY\b.*\bFROM STDIN\b/i.test(statement)) return raise('PGlite cannot copy from a client');
    return undefined;
  }

  private async relayUntil(types: string, statement: string, take?: Part['take']): Promise<WireMessage> {
    for (;;) {
      const reply = await this.server.read();
      if (reply.type === 'E') this.refuse(reply, statement);
      else await this.deliver(reply, take);
      if (types.includes(reply.type)) return reply;
    }
  }

  private async deliver(reply: WireMessage, take?: Part['take']): Promise<void> {
    if (!take || UNASKED.includes(reply.type)) this.client.write(reply);
    // A row of one column: their number, its length, its text.
    else if (reply.type === 'D') take(JSON.parse(reply.body.toString('utf8', 6)));
    if (reply.type === 'G') await this.copyIn();
  }

  private async copyIn(): Promise<void> {
    for (let request = await this.client.read(); ; request = await this.client.read()) {
      this.server.write(request);
      if ('cf'.includes(request.type)) return this.server.write(message('H'));
    }
  }

  private refuse(error: WireMessage, statement: string): void {
    this.observer.recording.refusals.push({
      statement,
      code: fieldOf(error, 'C') ?? '',
      message: fieldOf(error, 'M') ?? '',
    });
    // The position counts our probes too, so it would mislead the command.
    this.client.write(message('E', ...stringsOf(error.body).filter((field) => field !== '' && field[0] !== 'P'), ''));
  }
}

/** Under a name of our own, so that the command's unnamed statement and portal survive. */
function probeMessages(sql: string): WireMessage[] {
  const close = [message('C', `P${PROBE}`), message('C', `S${PROBE}`)];
  const run = [message('P', PROBE, sql, Buffer.alloc(2)), message('B', PROBE, PROBE, Buffer.alloc(6))];
  return [...close, ...run, message('E', PROBE, 0), ...close];
}

function fieldOf(error: WireMessage, letter: string): string | undefined {
  return stringsOf(error.body)
    .find((field) => field[0] === letter)
    ?.slice(1);
}
