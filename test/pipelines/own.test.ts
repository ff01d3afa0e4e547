import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../kit/cli.ts';
import { startWorld } from '../kit/scenario.ts';
import { listCi } from './kit.ts';

it("this project's pipeline verifies a merge request, and publishes only from a protected branch", async ({
  onTestFinished,
}) => {
  const files = ['.gitlab-ci.yml', 'templates/verify.yml'].map((path) => [
    path,
    readFileSync(join(ROOT, path), 'utf8'),
  ]);
  const world = await startWorld({ files: Object.fromEntries(files), baseJobs: null });
  onTestFinished(world.close);
  world.protect('main');
  const mr = await world.openMr({ files: { 'src/a.ts': 'export {};\n' }, claims: ['upgrade_safe'] });
  const variables = { CI_REGISTRY_IMAGE: 'registry.example.com/acme/shop' };

  expect((await listCi(world, { mr, variables })).sort()).toEqual(['build', 'lint', 'test', 'verdict-gate:verify']);
  expect(await listCi(world, { variables })).toEqual(['lint', 'build', 'test', 'publish-image']);
});
