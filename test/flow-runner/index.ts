import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from '../kit/cli.ts';
import type { MrHandle, PipelineHandle, Who, World } from '../kit/scenario.ts';
import { Graph, type Outside, type Status } from './engine.ts';
import { type JobOptions, startJob } from './job.ts';
import { contextOf, type Dialect, type FlowEvent, goalOf, type Occasion } from './triggers.ts';

export const STEPS = join(ROOT, 'dist/bundle/steps.mjs');
/** For the option `image`: the steps as `docker/Dockerfile` leaves them. */
export const IMAGE = dirname(STEPS);
const EXECUTOR_BRANCH = 'permit/executor';

export interface FlowOptions extends Dialect, JobOptions {
  /** A file of `flows/`. Default `permit`. */
  flow?: 'permit' | 'verdict' | 'repair';
  /** Default `mention`, which also posts the comment. */
  event?: FlowEvent;
  mr?: MrHandle;
  issue?: { iid: number };
  pipeline?: PipelineHandle;
  /** The person behind the event, who alone answers the gate. Default `reviewer`. */
  by?: Who;
  /** The flow's service account. Default `flow`. */
  account?: Who;
  /** The text of a mention. */
  comment?: string;
  /** Plays the model. */
  model?: Outside['model'];
}

export type FlowRun = Awaited<ReturnType<typeof runFlow>>;

/** Puts the built steps where `permit init` does. */
export async function installSteps(world: World) {
  const files = { 'steps.mjs': readFileSync(STEPS, 'utf8') };
  await world.commit(files, { branch: EXECUTOR_BRANCH, parent: null, message: 'Add the steps' });
  world.protect(EXECUTOR_BRANCH);
}

/** Starts a session, and returns when it has ended or waits at its gate. */
export async function runFlow(world: World, options: FlowOptions) {
  const { flow = 'permit', model = () => 'A stand-in for the model wrote this line.' } = options;
  const id = String(randomInt(1, 2 ** 47));
  const occasion = occasionOf(world, options, id);
  if (occasion.event === 'mention') await options.mr?.comment(occasion.comment!, occasion.owner.username);
  const graph = new Graph(readFileSync(join(ROOT, `flows/${flow}.yml`), 'utf8'), goalOf(occasion));

  async function inNewJob(work: (outside: Outside) => Promise<Status>) {
    const proxy = await world.gitlab.startProxy();
    const { HTTP_PROXY, HTTPS_PROXY, NO_PROXY } = proxy.env;
    const job = startJob({ ...sandboxVariables(world, occasion, id), HTTP_PROXY, HTTPS_PROXY, NO_PROXY }, options);
    try {
      run.status = await work({ tool: job.tool, model });
    } catch (error) {
      Object.assign(run, { status: 'error', crash: error });
    } finally {
      run.log += job.end();
      run.proxied.push(...proxy.requests);
      await proxy.close();
    }
    run.gate = graph.gate;
  }

  async function answer(approval: 'approve' | 'modify' | 'reject' | 'cancel' | undefined) {
    if (run.status !== 'waiting') throw new Error(`The session is not at a gate: ${run.path.join(', ')}\n${run.log}`);
    if (approval === 'cancel') run.status = 'cancelled';
    else await inNewJob((outside) => graph.resume(approval, outside));
  }

  const run = {
    id,
    status: 'waiting' as Status,
    path: graph.path,
    /** The message that the person saw. */
    gate: undefined as string | undefined,
    /** What would have ended the session in the engine itself, such as the model's error. */
    crash: undefined as unknown,
    /** The steps' standard error. */
    log: '',
    proxied: [] as { method: string; target: string; allowed: boolean }[],
    /** A step's result as its router saw it. */
    output: (step: string): string | null | undefined => graph.context[step]?.tool_responses,
    /** The one word that a step printed. */
    word: (step: string) => /^Exit code: 0\n(\w+)\n$/.exec(graph.context[step]?.tool_responses ?? '')?.[1],
    approve: () => answer('approve'),
    modify: () => answer('modify'),
    /** The button cancels the session. Only through the API does a rejection resume it. */
    reject: ({ byApi = false } = {}) => answer(byApi ? 'reject' : 'cancel'),
    /** Resumes it with free text, and neither yes nor no. */
    reply: () => answer(undefined),
  };
  await inNewJob((outside) => graph.start(outside));
  return run;
}

function occasionOf(world: World, options: FlowOptions, id: string): Occasion {
  const { event = 'mention', by = 'reviewer', mr, issue, pipeline, goal, resourceContext } = options;
  const account = world.user(options.account ?? 'flow').username;
  const on: Occasion['on'] = mr
    ? { kind: 'merge_request', iid: mr.iid, url: mr.url, sha: mr.sha, branch: mr.branch }
    : issue && { kind: 'issue', iid: issue.iid, url: `${world.projectUrl}/-/issues/${issue.iid}` };
  const sessionUrl = `${world.projectUrl}/-/automate/agent-sessions/${id}`;
  const comment = options.comment ?? `@${account} please verify`;
  return { event, owner: world.user(by), account, sessionUrl, on, pipeline, goal, resourceContext, comment };
}

/** All that a command sees in the sandbox: no HOME, no CI variable, and a new token in each job. */
function sandboxVariables(world: World, occasion: Occasion, id: string) {
  const { owner, account } = occasion;
  return {
    PATH: [process.env.PATH, dirname(process.execPath)].join(delimiter),
    GITLAB_WORKFLOW_SANDBOX: 'true',
    GITLAB_TOKEN: world.flowToken(owner.username, account),
    GITLAB_BASE_URL: world.gitlab.url,
    GITLAB_PROJECT_PATH: world.project.path,
    DUO_WORKFLOW_PROJECT_ID: String(world.project.id),
    DUO_WORKFLOW_WORKFLOW_ID: id,
    DUO_WORKFLOW_GOAL: goalOf(occasion),
    DUO_WORKFLOW_ADDITIONAL_CONTEXT_CONTENT: contextOf(occasion),
    DUO_WORKFLOW_SOURCE_BRANCH: occasion.on?.branch ?? 'main',
    DUO_WORKFLOW_GIT_USER_NAME: owner.username,
    DUO_WORKFLOW_GIT_AUTHOR_USER_NAME: account,
    DUO_WORKFLOW_GIT_AUTHOR_EMAIL: `${account}@noreply.example.com`,
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_COMMITTER_NAME: owner.username,
    GIT_COMMITTER_EMAIL: `${owner.username}@example.com`,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${world.gitlab.url}.proactiveAuth`,
    GIT_CONFIG_VALUE_0: 'basic',
  };
}
