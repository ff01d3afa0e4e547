import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../kit/cli.ts';
import { tempDir } from '../kit/repo.ts';
import type { JobSpec, MrHandle, Who, World } from '../kit/scenario.ts';
import { protectionsOf } from '../stand-in/services/access.ts';

const RUNNER = join(ROOT, 'node_modules/gitlab-ci-local/dist/index.js');
const STATE = '.gitlab-ci-local';

type Hosted = Pick<World, 'project' | 'projectUrl' | 'jobToken'>;

export interface CiOptions {
  /** A detached pipeline for this merge request. */
  mr?: MrHandle;
  /** Else a pipeline for this branch. Default: the default branch. */
  ref?: string;
  /** `CI_PIPELINE_SOURCE`. Default: `merge_request_event` or `push`. */
  source?: string;
  /** Whose job token the jobs get. */
  by?: Who;
  /** Pipeline variables, which outrank all others. */
  variables?: Record<string, string>;
  /** A webhook's body, given as the file variable `TRIGGER_PAYLOAD`. */
  payload?: object;
  /** Run only these jobs. */
  only?: string[];
  /** The clone's depth. Default: GitLab's 20; 0 is all of history. `GIT_DEPTH` is not read. */
  depth?: number;
}

/** A job that ran. It is also a `JobSpec`, so `mr.runPipeline({ jobs })` hands it to the stand-in. */
export interface RanJob extends JobSpec {
  exitCode: number;
  log: string;
  paths: Record<string, Buffer>;
}

/** Runs a pipeline of the stand-in's project with gitlab-ci-local, in a fresh clone, with the shell executor. */
export async function runCi(world: Hosted, options: CiOptions = {}) {
  const { code, output, dir } = await start(world, options, options.only ?? []);
  const ended = output.matchAll(/^(.+?) +finished in [\d.]+ \S+(?: +(WARN|FAIL) (\d+))?/gm);
  const jobs = [...ended]
    .filter(([, name]) => existsSync(logPath(dir, name!)))
    .map(([, name, mark, exitCode = 0]): RanJob => {
      const paths = filesUnder(join(dir, STATE, 'artifacts', safeName(name!)));
      const junit = Object.entries(paths).flatMap(([path, bytes]) => (/junit.*\.xml$/.test(path) ? [bytes] : []));
      return {
        name: name!,
        status: mark ? 'failed' : 'success',
        allowFailure: mark === 'WARN',
        exitCode: Number(exitCode),
        log: readFileSync(logPath(dir, name!), 'utf8'),
        paths,
        reports: junit.length > 0 ? { junit } : {},
      };
    });
  function job(name: string) {
    const found = jobs.find((each) => each.name === name);
    if (!found) throw new Error(`The job ${name} did not run:\n${output}`);
    return found;
  }
  return { code, output, jobs, job };
}

/** The names of the jobs that such a pipeline would have. Throws when the configuration is invalid. */
export async function listCi(world: Hosted, options: CiOptions = {}): Promise<string[]> {
  const { code, stdout, output } = await start(world, options, ['--list-csv']);
  if (code !== 0) throw new Error(output);
  const [, ...rows] = stdout.trim().split('\n');
  return rows.map((row) => row.split(';')[0]!);
}

async function start(world: Hosted, options: CiOptions, args: string[]) {
  const { project, projectUrl } = world;
  const { mr, ref = project.settings.default_branch as string, depth = 20 } = options;
  const token = world.jobToken(options.by);
  const remote = `${projectUrl}.git`.replace('://', `://gitlab-ci-token:${token}@`);

  const dir = tempDir();
  const git = (...words: string[]) => promisify(execFile)('git', words, { cwd: dir });
  await git('init', '--quiet', '--template=');
  await git('remote', 'add', 'origin', remote);
  const wanted = mr ? `refs/merge-requests/${mr.iid}/head` : `refs/heads/${ref}`;
  await git('fetch', '--quiet', ...(depth ? [`--depth=${depth}`] : []), 'origin', wanted);
  await git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  // gitlab-ci-local judges `rules:changes` against this ref, where GitLab uses the merge request's base.
  const base = mr?.state.versions.at(-1)?.base;
  await git('update-ref', 'refs/remotes/origin/main', base ?? 'HEAD');

  const isProtected = !mr && protectionsOf(project, ref).length > 0;
  const variables = {
    GITLAB_CI: 'true',
    CI_JOB_TOKEN: token,
    CI_REPOSITORY_URL: remote,
    CI_PROJECT_ID: String(project.id),
    CI_DEFAULT_BRANCH: project.settings.default_branch,
    CI_PIPELINE_SOURCE: options.source ?? (mr ? 'merge_request_event' : 'push'),
    CI_COMMIT_REF_NAME: mr?.branch ?? ref,
    CI_COMMIT_REF_PROTECTED: String(isProtected),
    ...(mr ? requestVariables(mr) : { CI_COMMIT_BRANCH: ref }),
    ...options.variables,
  };
  const stored = JSON.stringify({ global: storedVariables(world, isProtected, options.payload) });
  const all = [
    '--force-shell-executor',
    '--shell-isolation',
    '--no-color',
    '--no-artifacts-to-source',
    '--home',
    tempDir({ [`${STATE}/variables.yml`]: stored }),
    '--ignore-predefined-vars',
    Object.keys(variables).join(','),
    ...(mr ? ['--unset-variable', 'CI_COMMIT_BRANCH'] : []),
    ...Object.entries(variables).flatMap(([key, value]) => ['--variable', `${key}=${value}`]),
    ...args,
  ];
  return new Promise<{ code: number | null; stdout: string; output: string; dir: string }>((resolve) => {
    const settings = { cwd: dir, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined }, maxBuffer: 1 << 26 };
    const child = execFile(process.execPath, [RUNNER, ...all], settings, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, output: `${stdout}\n${stderr}`, dir }),
    );
  });
}

function requestVariables({ iid, state }: MrHandle) {
  return {
    CI_MERGE_REQUEST_ID: String(state.id),
    CI_MERGE_REQUEST_IID: String(iid),
    CI_MERGE_REQUEST_EVENT_TYPE: 'detached',
    CI_MERGE_REQUEST_TITLE: state.title,
    CI_MERGE_REQUEST_DESCRIPTION: (state.description ?? '').slice(0, 2700),
    CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: String((state.description ?? '').length > 2700),
    CI_MERGE_REQUEST_LABELS: state.labels.join(','),
    CI_MERGE_REQUEST_DIFF_BASE_SHA: state.versions.at(-1)!.base,
    CI_MERGE_REQUEST_PROJECT_ID: String(state.project.id),
    CI_MERGE_REQUEST_PROJECT_PATH: state.project.path,
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: state.sourceBranch,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: state.targetBranch,
    CI_OPEN_MERGE_REQUESTS: `${state.project.path}!${iid}`,
  };
}

/** The project's own variables, each with its environment scope. Only a protected ref gets the protected ones. */
function storedVariables({ project }: Hosted, isProtected: boolean, payload?: object) {
  const stored: Record<string, { type: string; values: Record<string, string> }> = {};
  for (const variable of project.variables.filter((each) => isProtected || !each.protected)) {
    stored[variable.key] ??= { type: variable.variable_type === 'file' ? 'file' : 'variable', values: {} };
    stored[variable.key]!.values[variable.environment_scope] = variable.value;
  }
  if (payload) stored.TRIGGER_PAYLOAD = { type: 'file', values: { '*': JSON.stringify(payload) } };
  return stored;
}

/** How gitlab-ci-local names a job's files. */
const safeName = (job: string) => job.replace(/[^\w-]+/g, (match) => Buffer.from(match).toString('base64url'));
const logPath = (dir: string, job: string) => join(dir, STATE, 'output', `${safeName(job)}.log`);

function filesUnder(dir: string) {
  const entries = existsSync(dir) ? readdirSync(dir, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((file) => [relative(dir, file), readFileSync(file)]));
}
