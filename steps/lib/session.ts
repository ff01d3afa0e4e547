import { PermitError } from '../../src/core/model/errors.ts';
import { type Project, withProject } from '../../src/io/gather/project.ts';
import { configuredConnection } from '../../src/io/gitlab/connection.ts';
import type { Trigger } from './model.ts';
import { readTrigger } from './trigger.ts';

/** One session of a flow, as its job's variables describe it. */
export interface FlowSession extends Trigger {
  id: string;
  /** Where the steps of one job leave things for each other. The flow's commands name it too. */
  dir: string;
  /** The flow's service account, as git should name it. */
  author?: { name: string; email: string };
  withProject<T>(work: (project: Project) => Promise<T>): Promise<T>;
}

export function openSession(variables: NodeJS.ProcessEnv): FlowSession {
  const { GITLAB_BASE_URL, GITLAB_TOKEN, GITLAB_PROJECT_PATH: path, DUO_WORKFLOW_WORKFLOW_ID: id = '' } = variables;
  if (!GITLAB_BASE_URL || !GITLAB_TOKEN || !path) {
    throw new PermitError(
      'USAGE',
      "GITLAB_BASE_URL, GITLAB_TOKEN or GITLAB_PROJECT_PATH is not set. These steps run only in a Duo flow's job.",
    );
  }
  const env = { GITLAB_BASE_URL, GITLAB_TOKEN };
  const trigger = readTrigger({
    goal: variables.DUO_WORKFLOW_GOAL ?? '',
    context: variables.DUO_WORKFLOW_ADDITIONAL_CONTEXT_CONTENT ?? '',
    projectUrl: `${configuredConnection(env).host}/${path}`,
  });
  const { DUO_WORKFLOW_GIT_AUTHOR_USER_NAME: name, DUO_WORKFLOW_GIT_AUTHOR_EMAIL: email = '' } = variables;
  const author = name ? { name, email } : undefined;
  return { ...trigger, id, author, dir: `/tmp/permit-gate-${id}`, withProject: (work) => withProject(path, env, work) };
}

/** For the steps that a session with no merge request never reaches. */
export function iidOf({ iid }: FlowSession): number {
  if (iid === undefined) throw new PermitError('USAGE', 'This session is about no merge request. Start it from one.');
  return iid;
}
