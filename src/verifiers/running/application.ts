import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { PermitError } from '../../core/model/errors.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import type { Range } from '../../io/git/range.ts';
import { withoutDatabases } from './callers-databases.ts';
import { exchange } from './exchange.ts';
import { stopMarked } from './process-groups.ts';
import { type CommandRun, throwIfCancelled } from './shell.ts';
import type { Side } from './side.ts';
import {
  commandFailed,
  FRESH_CHECKOUT,
  lastWords,
  type Preparation,
  type Workspace,
  withBothSides,
} from './workspace.ts';

export interface Launch {
  start: string;
  startTimeoutSeconds: number;
}

export interface Application {
  /** What messages call it: its side. */
  name: string;
  /** Such as `http://127.0.0.1:41234`. */
  origin: string;
  /** Fires when the application ends, or the caller cancels. */
  signal: AbortSignal;
}

/** A server that binds `localhost` gets one or the other, by its system's settings. */
const LOOPBACKS = ['127.0.0.1', '[::1]'];
/** What a server, or the proxy in front of it, says while it warms up. */
const NOT_READY = [502, 503, 504];
const POLL_MS = 50;
/** A dying process closes its connections a moment before we learn that it ended. */
const EXIT_LAG_MS = 250;
const MAX_LIFETIME_SECONDS = 24 * 60 * 60;
const NO_DATABASE = 'It gets a variable that leads to a database only if its command names it.';

/** Checkouts to start an application in. Its set-up and the requests may wipe any database that it can find. */
export function withApplicationSides<T>(
  range: Range,
  plan: Preparation & Partial<Launch>,
  context: RunContext,
  work: (sides: Record<Side, Workspace>) => Promise<T>,
): Promise<T> {
  return withBothSides(range, { ...plan, env: withoutDatabases(process.env, [plan.start, plan.setup]) }, context, work);
}

/** Starts the application on a free port, waits for its first answer, and stops it with its children after `work`. */
export async function withApplication<T>(
  workspace: Workspace,
  { start, startTimeoutSeconds }: Launch,
  context: RunContext,
  work: (application: Application) => Promise<T>,
): Promise<T> {
  const { name } = workspace;
  context.onProgress?.({ message: `Starting ${name}` });
  const port = await freePort();
  const life = new AbortController();
  const signal = AbortSignal.any([life.signal, ...(context.signal ? [context.signal] : [])]);
  const mark = randomUUID();
  const env = { PORT: String(port), HOST: '127.0.0.1', PERMIT_APPLICATION: mark };
  const running = workspace.run(start, { env, signal, timeoutSeconds: MAX_LIFETIME_SECONDS });
  const ended = running.catch(() => undefined).finally(() => life.abort());
  let origin: string | undefined;
  try {
    origin = await firstAnswer(port, startTimeoutSeconds, signal);
    if (origin === undefined) {
      const fault = `gave no answer on $PORT within ${startTimeoutSeconds} s on ${name}${lastWords(workspace)}`;
      throw new PermitError(
        'COMMAND_FAILED',
        `The application ${fault}. Make it listen there, or raise --start-timeout.`,
      );
    }
    const result = await work({ name, origin, signal });
    signal.throwIfAborted();
    return result;
  } catch (error) {
    throwIfCancelled(context.signal);
    const run = await Promise.race([ended, sleep(EXIT_LAG_MS, undefined)]);
    throw run ? commandFailed('The application', workspace, run, adviceAfter(run, origin !== undefined)) : error;
  } finally {
    life.abort();
    await ended;
    await stopMarked(`PERMIT_APPLICATION=${mark}`);
  }
}

function adviceAfter({ exitCode }: CommandRun, hadAnswered: boolean): string {
  if (exitCode === 0) return 'Its command has to stay in the foreground.';
  return hadAnswered ? 'It has to keep running until the last answer.' : `${FRESH_CHECKOUT} ${NO_DATABASE}`;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** The origin that answered, or undefined when none did in time. */
async function firstAnswer(port: number, seconds: number, alive: AbortSignal): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = AbortSignal.any([alive, deadline]);
  while (!alive.aborted && !deadline.aborted) {
    for (const origin of LOOPBACKS.map((host) => `http://${host}:${port}`)) {
      const answer = await exchange(origin, { method: 'HEAD', path: '/' }, signal).catch(() => undefined);
      if (answer && !NOT_READY.includes(answer.status)) return origin;
    }
    await sleep(POLL_MS);
  }
  return undefined;
}
