import { branchTip, type FileChanges, git, listRefs, readBlob } from '../stand-in/git.ts';
import { type GitLab, startGitLab } from '../stand-in/index.ts';
import { addProject, addToken, addUser, protectBranch } from '../stand-in/services/accounts.ts';
import { commitFiles, type NewCommit, pushCommit, revertCommit } from '../stand-in/services/commits.ts';
import { createIssue } from '../stand-in/services/issues.ts';
import {
  type JobSpec,
  type Project,
  type ProtectedBranch,
  ROLES,
  type Role,
  type Switches,
  type User,
} from '../stand-in/state.ts';
import { fetchFromDisk } from './scenario/fetch-from-disk.ts';
import { testJob } from './scenario/jobs.ts';
import { type MrHandle, type MrOptions, openManyMrs, openMr } from './scenario/merge-request.ts';
import { type PipelineHandle, type PipelineOptions, startPipeline } from './scenario/pipeline.ts';
import type { Stage, Who } from './scenario/stage.ts';

export type { JobSpec } from '../stand-in/state.ts';
export { BASE_TESTS, coveringJob, failing, junit, skipped, type TestCase, testJob } from './scenario/jobs.ts';
export type { MrHandle, MrOptions, PipelineHandle, Who };

const CAST = {
  owner: { username: 'owner', role: 'owner', bot: false },
  maintainer: { username: 'maintainer', role: 'maintainer', bot: false },
  reviewer: { username: 'reviewer', role: 'developer', bot: false },
  requester: { username: 'requester', role: 'developer', bot: false },
  reporter: { username: 'reporter', role: 'reporter', bot: false },
  outsider: { username: 'outsider', role: undefined, bot: false },
  agent: { username: 'agent', role: 'developer', bot: true },
  otherAgent: { username: 'other-agent', role: 'developer', bot: true },
  executor: { username: 'executor', role: 'maintainer', bot: true },
  flow: { username: 'ai-permit-acme', role: 'developer', bot: true },
} as const;

export interface ProjectOptions {
  /** A merge request's test job also reports that it ran every line of the files that were pushed. */
  coverage?: boolean;
  /** Default `acme/shop`. */
  path?: string;
  /** The first commit of the default branch; null leaves the repository empty. */
  files?: FileChanges | null;
  /** The jobs of that commit's pipeline. Default: one green `testJob()`; null runs none. */
  baseJobs?: JobSpec[] | null;
  /** Under GitLab's names, such as `visibility` or `merge_method`. */
  settings?: Record<string, unknown>;
}

export interface WorldOptions extends ProjectOptions {
  switches?: Partial<Switches>;
  /** Fetches bypass the server, and so its checks, faults and log. */
  quickFetch?: boolean;
}

export type World = Awaited<ReturnType<typeof startWorld>>;

/** A GitLab with the usual people and one project. Call `close()` when done. */
export async function startWorld({ switches, quickFetch, ...options }: WorldOptions = {}) {
  const gitlab = await startGitLab(switches);
  const entries = Object.entries(CAST).map(([key, { username, bot }]) => [key, addUser(gitlab, username, { bot })]);
  const users = Object.fromEntries(entries) as Record<keyof typeof CAST, User>;
  const accounts = accountsOf(gitlab, users);
  const addShop = (more: ProjectOptions) => startProject(gitlab, accounts, more);
  const main = await addShop(options);
  const undo = quickFetch ? fetchFromDisk(main.repoUrl, main.project.dir) : undefined;
  return {
    gitlab,
    users,
    ...accounts,
    ...main,
    /** Another project with the same members, and the same methods as this one. */
    addProject: (more: ProjectOptions & { path: string }) => addShop(more),
    /** Gives the usual people their roles in a group, and so in each of its projects. */
    joinGroup(path = 'acme') {
      const group = gitlab.groups.find((each) => each.path === path)!;
      for (const { username, role } of Object.values(CAST))
        if (role) group.members.set(accounts.user(username), ROLES[role]);
      return group;
    },
    /** The same methods for a project that the product made. */
    reach: (path: string) =>
      startProject(
        gitlab,
        accounts,
        { files: null },
        gitlab.projects.find((each) => each.path === path),
      ),
    close() {
      undo?.();
      return gitlab.close();
    },
  };
}

function accountsOf(gitlab: GitLab, users: Record<string, User>) {
  const tokens = new Map<User, string>();

  function user(who: Who) {
    const known = typeof who === 'string' ? (users[who] ?? gitlab.users.find(({ username }) => username === who)) : who;
    if (!known) throw new Error(`The scenario has no user ${who}.`);
    return known;
  }

  /** A flow's token: the service account, acting for a person. */
  const flowToken = (human: Who = 'requester', account: Who = 'flow') =>
    addToken(gitlab, { kind: 'flow', user: user(account), human: user(human) });

  /** An access token with `api` scope; for `flow`, a flow token. */
  function token(who: Who, scopes?: string[]) {
    const owner = user(who);
    if (scopes) return addToken(gitlab, { kind: 'access', user: owner, scopes });
    if (!tokens.has(owner)) tokens.set(owner, owner === users.flow ? flowToken() : token(owner, ['api']));
    return tokens.get(owner)!;
  }

  /** What the real command needs to act as this user. */
  const env = (who: Who) => ({ GITLAB_HOST: gitlab.url, GITLAB_TOKEN: token(who) });

  return { user, token, flowToken, env };
}

async function startProject(
  gitlab: GitLab,
  { user, token }: ReturnType<typeof accountsOf>,
  options: ProjectOptions,
  existing?: Project,
) {
  const {
    path = existing?.path ?? 'acme/shop',
    files = { 'README.md': '# Shop\n' },
    baseJobs = [testJob()],
    settings,
  } = options;
  const project = existing ?? addProject(gitlab, path, settings);
  for (const { username, role } of existing ? [] : Object.values(CAST))
    if (role) project.members.set(user(username), ROLES[role]);
  const stage: Stage = { gitlab, project, user, coverage: options.coverage };
  const main = () => project.settings.default_branch as string;
  const tip = (branch = main()) => branchTip(project, branch);
  const projectUrl = `${gitlab.url}/${path}`;

  function runPipeline({ ref = main(), ...rest }: PipelineOptions & { ref?: string } = {}) {
    const pusher = project.lastPushers.get(ref) ?? user('maintainer');
    return startPipeline(stage, project, { ref, sha: tip(ref)!, source: 'push', user: pusher }, rest);
  }

  /** Pushes one commit, to the default branch unless told otherwise. With `jobs`, its pipeline runs. */
  async function commit(
    changes: FileChanges,
    details: Partial<Omit<NewCommit, 'files'>> & { by?: Who; jobs?: JobSpec[] } = {},
  ) {
    const { by = 'maintainer', branch = main(), message = 'Change', jobs, ...rest } = details;
    const sha = await commitFiles(gitlab, project, user(by), { ...rest, branch, message, files: changes });
    if (jobs) await runPipeline({ ref: branch, by, jobs });
    return sha;
  }

  const base = files ? await commit(files, { message: 'Start' }) : undefined;
  const basePipeline = base && baseJobs ? await runPipeline({ jobs: baseJobs }) : undefined;

  return {
    project,
    projectUrl,
    repoUrl: `${projectUrl}.git`,
    base: base!,
    basePipeline: basePipeline!,
    tip,
    commit,
    runPipeline,
    openMr: (mr: MrOptions) => openMr(stage, mr),
    openManyMrs: (count: number, each: Parameters<typeof openManyMrs>[2]) => openManyMrs(stage, count, each),
    openIssue: (title: string, by: Who = 'requester') => createIssue(gitlab, project, user(by), { title }),

    /** Undoes a merged MR or a commit on the default branch, with GitLab's message unless another is given. */
    revert: (what: MrHandle | string, { by = 'maintainer', message }: { by?: Who; message?: string } = {}) =>
      revertCommit(gitlab, project, user(by), typeof what === 'string' ? what : what.landed!, main(), message),
    /** Creates, moves (by force if need be) or, with null, deletes a branch. Protection applies. */
    setBranch: (branch: string, sha: string | null, by: Who = 'maintainer') =>
      pushCommit(gitlab, project, user(by), branch, sha ?? undefined),
    protect: (branch: string, levels?: Partial<ProtectedBranch>) => protectBranch(gitlab, project, branch, levels),
    addUser(username: string, { role = 'developer', bot = false }: { role?: Role; bot?: boolean } = {}) {
      const added = addUser(gitlab, username, { bot });
      project.members.set(added, ROLES[role]);
      return added;
    },
    jobToken: (who: Who = 'maintainer') => addToken(gitlab, { kind: 'job', user: user(who), project }),

    branches: () => listRefs(project.dir, 'refs/heads'),
    readFile: async (file: string, ref = main()) => (await readBlob(project.dir, ref, file))?.toString(),
    /** Git in the server's bare repository, for looking. */
    git: (...args: string[]) => git(project.dir, args),
    /** A remote for a real git client. Run that client asynchronously: this process is its server. */
    remote: (who: Who) => `${projectUrl}.git`.replace('://', `://oauth2:${token(who)}@`),

    /** One real request. A path with no leading slash is under this project; null sends no token. */
    async api(who: Who | null, method: string, apiPath: string, body?: object) {
      const prefix = apiPath.startsWith('/') ? '' : `/projects/${project.id}${apiPath && '/'}`;
      const response = await fetch(`${gitlab.url}/api/v4${prefix}${apiPath}`, {
        method,
        headers: { 'content-type': 'application/json', ...(who && { authorization: `Bearer ${token(who)}` }) },
        body: body && JSON.stringify(body),
      });
      const bytes = Buffer.from(await response.arrayBuffer());
      const isJson = response.headers.get('content-type') === 'application/json';
      return {
        status: response.status,
        headers: response.headers,
        bytes,
        body: isJson ? JSON.parse(bytes.toString()) : bytes.toString(),
      };
    },
  };
}
