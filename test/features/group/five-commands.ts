import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { permit, ROOT } from '../../kit/cli.ts';
import type { World } from '../../kit/scenario.ts';

/** Types the commands of the getting-started page, as the group's Owner. */
export async function runFiveCommands(world: World) {
  const page = readFileSync(join(ROOT, 'docs/getting-started.md'), 'utf8');
  const lines = /## For a whole group.*?```sh\n(.*?)\n```/s.exec(page)![1]!.split('\n');
  const env = { GITLAB_HOST: world.gitlab.url, GITLAB_TOKEN: '', PERMIT_TOKEN: '' };
  const results = [];
  for (const [program, ...args] of lines.map((line) => line.replace(/\s*#.*/, '').split(' '))) {
    world.gitlab.clearLog();
    if (program === 'export') env[args[0]!.split('=')[0]!] = world.token('owner');
    const result = program === 'export' ? { code: 0, stdout: '', stderr: '' } : await permit(args, { env });
    results.push({ ...result, writes: world.gitlab.writes().length });
  }
  return results;
}

/** Runs the merging jobs that init wrote, with the variables that it stored. */
export async function runScheduledJobs(world: World) {
  const control = await world.reach('acme/permit-control');
  const stored = Object.fromEntries(control.project.variables.map(({ key, value }) => [key, value]));
  const env = { ...stored, GITLAB_HOST: world.gitlab.url, GITLAB_TOKEN: stored.PERMIT_TOKEN };
  const jobs = Object.entries<any>(parse((await control.readFile('.gitlab-ci.yml', 'permit/executor'))!));
  const scripts = jobs.filter(([name]) => name.startsWith('permit:merge')).map(([, { script }]) => script[0]);
  return Promise.all(scripts.map((script) => permit(script.replaceAll('"', '').split(' ').slice(2), { env })));
}
