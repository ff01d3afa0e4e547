import { Refusal } from '../errors.ts';
import { branchTip } from '../git.ts';
import { type Instance, type Project, ROLES, type Role, type User } from '../state.ts';
import { canMerge, roleOf } from './access.ts';
import { createPipeline } from './pipelines.ts';

const refused = (reason: string) => new Refusal(400, { message: { base: [reason] } });

export function maySetVariables(project: Project, user: User) {
  const least = ROLES[project.settings.ci_pipeline_variables_minimum_override_role as Role];
  return least !== undefined && roleOf(project, user) >= least;
}

/** A pipeline that a schedule, a trigger or the API asks for. It stays pending, with no jobs: no runner exists here. */
export function requestPipeline(
  gl: Instance,
  project: Project,
  user: User,
  name: string,
  source: string,
  variables: Record<string, string> = {},
) {
  const ref = name.replace(/^refs\/heads\//, '');
  const sha = branchTip(project, ref);
  if (!sha) throw refused('Reference not found');
  if (!canMerge(project, user, ref))
    throw refused(`You do not have sufficient permission to run a pipeline on '${ref}'.`);
  if (Object.keys(variables).some((key) => key !== 'TRIGGER_PAYLOAD') && !maySetVariables(project, user)) {
    throw refused('Insufficient permissions to set pipeline variables');
  }
  return createPipeline(gl, project, { sha, ref, source, user, variables, jobs: [], forcedStatus: 'pending' });
}
