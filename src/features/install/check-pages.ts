import { hasCode } from '../../core/model/errors.ts';
import type { PagesCheck } from '../../core/model/setup.ts';
import { fetchPolicy, type Project, withProject } from '../../io/gather/project.ts';
import { type ExecutorOptions, projectAddress } from '../executor/index.ts';
import { pagesObstacle } from './checks/running.ts';
import { gatherPages } from './gather/site.ts';

/** Whether the dashboard may become the Pages site of the project whose job this is. Not knowing is a no. */
export function checkPages(options: ExecutorOptions): Promise<PagesCheck> {
  const { env = process.env } = options;
  return withProject(projectAddress(options), env, async (project) => {
    const { policy } = await fetchPolicy(project);
    const home = env.CI_PROJECT_PATH || policy.executor.project || project.path;
    const look = async (site: Project): Promise<string | undefined> => pagesObstacle(await gatherPages(site), home);
    const obstacle =
      policy.dashboard.publish !== 'pages'
        ? 'the policy does not set dashboard.publish to pages'
        : await (home === project.path ? look(project) : withProject(home, env, look)).catch((error: unknown) => {
            if (!hasCode(error, 'NOT_FOUND', 'FORBIDDEN')) throw error;
            return pagesObstacle('unavailable', home);
          });
    return {
      schema: 'permit-check-pages/1',
      project: home,
      publish: !obstacle,
      reason: obstacle ?? `${home} has no other Pages site`,
    };
  });
}
