import { afterAll, afterEach, beforeAll } from 'vitest';
import { verifyRequest } from '../../../src/features/verify/request.ts';
import { type JobSpec, type MrHandle, startWorld, type Who, type World } from '../../kit/scenario.ts';

export const SOURCE = { 'src/cart.js': 'export const total = 1;\n' };

/** One world for a test file. Faults, held queues and switches are put back after each test. */
export function sharedWorld(options?: Parameters<typeof startWorld>[0]) {
  const world = {} as World;
  let switches: World['gitlab']['switches'];
  beforeAll(async () => {
    Object.assign(world, await startWorld({ quickFetch: true, ...options }));
    switches = { ...world.gitlab.switches };
  });
  afterEach(async () => {
    world.gitlab.clearRules();
    await world.gitlab.release('refresh');
    Object.assign(world.gitlab.switches, switches);
  });
  afterAll(() => world.close());

  /** The verification, with the result of each claim that was made under its name and `verdicts` as a list. */
  async function check(mr: MrHandle, who: Who = 'executor') {
    const verification = await verifyRequest(mr.url, { env: world.env(who) });
    const { reasons, guards } = verification;
    const claims = verification.claims.filter(({ source }) => source !== 'required');
    return {
      ...verification,
      claims,
      claim: Object.fromEntries(claims.map((result) => [result.claim, result])),
      results: claims.map(({ verdict }) => verdict),
      codes: reasons.map(({ code }) => code),
      fired: guards.map(({ guard }) => guard),
    };
  }

  const open = (claims: string[], files: any = SOURCE) => world.openMr({ files, claims });

  /** Opens a merge request, runs its pipeline and verifies it. */
  async function checkJobs(claims: string[], jobs: JobSpec[], files?: any) {
    const mr = await open(claims, files);
    await mr.runPipeline({ jobs });
    return check(mr);
  }

  return { world, check, open, checkJobs };
}
