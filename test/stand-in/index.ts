import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { IncomingHttpHeaders } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Clock } from './clock.ts';
import { ROUTES } from './routes/index.ts';
import { Control, type Fault, type LoggedRequest, type Match } from './server/control.ts';
import { dispatch, listen, send } from './server/dispatch.ts';
import { installHook } from './server/git-http.ts';
import { startProxy } from './server/proxy.ts';
import { Reply, type Route } from './server/route.ts';
import { advanceTrain, rebuildTrains } from './services/trains.ts';
import { type Background, defaultSwitches, type Instance, type Switches } from './state.ts';

export type GitLab = Awaited<ReturnType<typeof startGitLab>>;

/** An empty GitLab on two loopback ports: itself and its object storage. */
export async function startGitLab(switches: Partial<Switches> = {}) {
  const [main, storage] = await Promise.all([listen(), listen()]);
  const closers = [main.close, storage.close];
  const control = new Control();
  const routes: Route[] = [...ROUTES];
  const storageRequests: { path: string; headers: IncomingHttpHeaders }[] = [];
  const errors: unknown[] = [];
  const underWay = new Set<Promise<unknown>>();
  let lastId = 100;
  const state: Instance = {
    url: main.url,
    storageUrl: storage.url,
    root: realpathSync(mkdtempSync(join(process.env.TEST_TEMP_ROOT ?? tmpdir(), 'permit-gitlab-'))),
    clock: new Clock(),
    switches: { ...defaultSwitches(), ...switches },
    users: [],
    tokens: new Map(),
    groups: [],
    projects: [],
    mentions: [],
    quickActions: [],
    deliveries: [],
    stored: new Map(),
    held: new Map(),
    trains: {
      rebuild: (project) => rebuildTrains(state, project),
      advance: (project, branch) => advanceTrain(state, project, branch),
    },
    nextId: () => ++lastId,
  };
  installHook(state.root);

  main.server.on('request', (incoming, response) => {
    const work = dispatch(state, control, routes, incoming, response).catch((error) => {
      if (!incoming.complete) return;
      errors.push(error);
      send(response, new Reply(500, { message: `The stand-in failed: ${error?.stack}` }));
    });
    underWay.add(work);
    work.finally(() => underWay.delete(work));
  });
  storage.server.on('request', ({ url: path = '', headers }, response) => {
    storageRequests.push({ path, headers });
    const body = state.stored.get(path);
    send(response, new Reply(body ? 200 : 404, body, { 'content-type': 'application/octet-stream' }));
  });

  const logged = (keep: (request: LoggedRequest) => boolean) => () => control.requests.filter(keep);
  return Object.assign(state, {
    /** This server's own table; `unshift` a route to add or replace one. */
    routes,
    requests: control.requests,
    storageRequests,
    apiRequests: logged((request) => request.kind === 'api'),
    gitRequests: logged((request) => request.kind === 'git'),
    writes: logged((request) => request.write),
    clearLog: () => void control.requests.splice(0),

    fail: (match: Match, fault: Fault) => control.add(match, { fault }),
    /** Awaited before the request takes effect. */
    before: (match: Match, before: (request: LoggedRequest) => unknown) => control.add(match, { before }),
    /** Awaited after the request has taken effect, and before it is answered. */
    after: (match: Match, after: (request: LoggedRequest) => unknown) => control.add(match, { after }),
    clearRules: () => control.removeRules(),
    /** Waits for requests that are still taking effect, such as those of a process that was killed. */
    idle: async () => void (await Promise.all(underWay)),

    /** Keeps push events, or the refresh of MRs after a push, waiting until `release`. */
    hold: (queue: Background) => void state.held.set(queue, state.held.get(queue) ?? []),
    async release(queue: Background, { discard = false } = {}) {
      const waiting = state.held.get(queue) ?? [];
      state.held.delete(queue);
      for (const work of discard ? [] : waiting) await work();
    },

    async startProxy() {
      const proxy = await startProxy([main.url, storage.url]);
      closers.push(proxy.close);
      return proxy;
    },

    /** Throws if the stand-in or a hook threw during a request, since the client saw only a 500. */
    async close() {
      const failures = [...errors];
      await Promise.all(closers.splice(0).map((close) => close()));
      await rm(state.root, { recursive: true, force: true, maxRetries: 3 });
      if (failures.length > 0) throw failures[0];
    },
  });
}
