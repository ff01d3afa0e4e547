import { runFiveCommands, runScheduledJobs } from '../features/group/five-commands.ts';
import { startWorld } from '../kit/scenario.ts';
import type { Figure } from './measure.ts';

const PROJECTS = 60;

/** Each project has a person's open merge request, and every third an agent's that waits for a person. */
export default async function (): Promise<Figure[]> {
  const world = await startWorld();
  try {
    world.joinGroup();
    const shops: Awaited<ReturnType<typeof world.addProject>>[] = [world];
    while (shops.length < PROJECTS)
      shops.push(await world.addProject({ path: `acme/team${shops.length % 4}/p${shops.length}` }));
    const waiting = [];
    for (const [index, shop] of shops.entries()) {
      await (await shop.openMr({ files: { 'src/a.py': 'a = 1\n' }, by: 'reviewer' })).runPipeline();
      if (index % 3 === 0) waiting.push(await shop.openMr({ files: { 'docs/a.md': 'A\n' }, claims: ['docs_only'] }));
    }
    for (const mr of waiting) await mr.runPipeline();

    const succeed = (results: { code: number | null; stdout: string; stderr: string }[]) => {
      const failed = results.find(({ code }) => code !== 0);
      if (failed) throw new Error(`Exit ${failed.code}: ${failed.stdout}${failed.stderr}`);
    };
    const sweep = async () => {
      world.gitlab.clearLog();
      succeed(await runScheduledJobs(world));
      return world.gitlab.requests.length;
    };
    succeed(await runFiveCommands(world));
    const first = await sweep();
    const noted = waiting.filter((mr) => mr.notes().length === 1).length;
    // The next finds only the first one's own writes.
    await sweep();
    const [idle, writes] = [await sweep(), world.gitlab.writes().length];
    await waiting[0]!.approve();
    const one = await sweep();

    const detail = 'API calls and every HTTP request of git';
    return [
      {
        name: "agents' MRs with a note after the five commands and one sweep",
        value: noted,
        unit: 'MRs',
        atLeast: waiting.length,
      },
      { name: `the first sweep of ${PROJECTS} projects`, value: first, unit: 'requests', detail },
      { name: `an idle sweep of ${PROJECTS} projects`, value: idle, unit: 'requests', atMost: 150, detail },
      { name: 'its writes', value: writes, unit: 'requests', atMost: 0 },
      { name: 'a sweep after one approval', value: one, unit: 'requests', detail },
    ];
  } finally {
    await world.close();
  }
}
