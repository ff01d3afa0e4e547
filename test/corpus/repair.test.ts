import { npmRegistry } from '../../src/verifiers/upgrade/fetch/registry.ts';
import { startExecutorWorld } from '../kit/executor.ts';
import { longTest } from '../kit/long.ts';
import { tempDir } from '../kit/repo.ts';
import { EXPRESS_SHOP, playExpressRepair, REPAIRER } from '../steps/repair-kit.ts';

longTest(
  'repairs the break from the published express 4.21.2 to 5.1.0',
  { timeout: 400_000 },
  async ({ onTestFinished }) => {
    const world = await startExecutorWorld({ files: EXPRESS_SHOP });
    onTestFinished(world.close);
    world.addUser(REPAIRER, { bot: true, role: 'developer' });
    await playExpressRepair(world, npmRegistry(tempDir()));
  },
);
