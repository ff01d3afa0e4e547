import { hasCode } from '../../../core/model/errors.ts';
import type { Job } from '../../../core/model/pipeline.ts';
import { DEVELOPER, REBASE_VARIABLE } from '../../../core/model/setup.ts';
import { mayStartPipeline } from '../../../io/gitlab/merging.ts';
import { currentUser, lookUpMember, type ProjectRef } from '../../../io/gitlab/projects.ts';
import type { Actor } from '../open.ts';

/** The account that rebases, or why it cannot be used. A request's code runs as it, so it is a Developer and no more. */
export async function findRebaser(project: ProjectRef, asRebaser: ProjectRef): Promise<Actor | { fault: string }> {
  const account = await currentUser(asRebaser.gitlab).catch((error: unknown) => {
    if (!hasCode(error, 'UNAUTHORIZED', 'FORBIDDEN')) throw error;
  });
  if (!account) return { fault: `GitLab refuses ${REBASE_VARIABLE}, which may have expired` };
  const { accessLevel } = await lookUpMember(project, account);
  if (accessLevel === DEVELOPER) return { account, project: asRebaser };
  const role = accessLevel > DEVELOPER ? 'above Developer' : 'no Developer';
  return { fault: `${account.username}, whose token is in ${REBASE_VARIABLE}, is ${role} here` };
}

/** The CI file does not say which triggers a merge request's pipeline runs, but its last pipeline does. */
export async function whyCannotTrigger({ account, project }: Actor, jobs: readonly Job[]): Promise<string | undefined> {
  for (const { name, started, allowFailure } of jobs) {
    if (started && !allowFailure && !(await mayStartPipeline({ ...project, id: started.project }, started.ref)))
      return `${account.username} may not start the pipeline that the job ${name} triggers`;
  }
  return undefined;
}
