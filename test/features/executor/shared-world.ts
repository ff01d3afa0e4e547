import { afterAll, afterEach, beforeAll } from 'vitest';
import { type ExecutorWorld, startExecutorWorld } from '../../kit/executor.ts';

/** One world for a whole file, since starting one costs more than most tests. Each test's open MRs are closed after it. */
export function sharedWorld({ earned, ...options }: any = {}): ExecutorWorld {
  const world = {} as ExecutorWorld;
  beforeAll(async () => {
    Object.assign(world, await startExecutorWorld({ quickFetch: true, ...options }));
    if (earned) await world.earn(earned);
    world.gitlab.clearLog();
  });
  afterEach(async () => {
    world.gitlab.clearRules();
    world.gitlab.clearLog();
    for (const request of world.project.mergeRequests) if (request.state === 'opened') request.state = 'closed';
  });
  afterAll(() => world.close());
  return world;
}

export const MERGE = { method: 'PUT', path: /merge_requests\/\d+\/merge$/ };
export const pushTo = (branch: string) => ({
  kind: 'git' as const,
  write: true,
  where: ({ body }) => JSON.stringify(body.refs).includes(branch),
});
export const visitOf = (report, { iid }) => report.visited.find((visited) => visited.iid === iid);
export const codesOf = (report, mr) => visitOf(report, mr).reasons.map(({ code }) => code);
