import { onTestFinished } from 'vitest';
import { ofType, type RecordType } from '../../../src/core/model/record.ts';
import { type DeployedOptions, deployed } from '../../../src/features/after-merge/deployed.ts';
import { monitor } from '../../../src/features/after-merge/monitor.ts';
import { startExecutorWorld } from '../../kit/executor.ts';
import { startProduction } from '../../kit/production.ts';

/** A project whose policy watches a production, with no allowance for deployments unless one is given. */
export async function startWatchedWorld(settings: object = {}) {
  const site = await startProduction();
  const timing = { deployTimeout: '0s', incidentAfter: '0s', interval: '0.01s' };
  const production = { url: site.url, commitField: 'build.commit', ...timing, ...settings };
  const world = await startExecutorWorld({ quickFetch: true, policy: { production } });
  onTestFinished(() => {
    site.close();
    return world.close();
  });
  site.serve(world.base);
  const target = { project: world.projectUrl, env: world.executorEnv };
  return {
    ...world,
    site,
    production,
    deployed: (more: DeployedOptions = {}) => deployed({ ...target, ...more }),
    monitor: (dryRun = false) => monitor({ ...target, dryRun }),
    bodies: async <T extends RecordType>(type: T) => ofType(await world.records(), type).map(({ body }) => body),
  };
}

export const notesOn = (issue: { notes: { system: boolean; body: string }[] }) =>
  issue.notes.filter(({ system }) => !system).map(({ body }) => body);
