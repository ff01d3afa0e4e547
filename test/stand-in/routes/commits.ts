import { basicMergeRequest } from '../entities/issuables.ts';
import { basicPipeline } from '../entities/pipelines.ts';
import { commitEntity } from '../entities/repository.ts';
import { forbidden, found, notFound, Refusal } from '../errors.ts';
import {
  askGit,
  branchTip,
  type FileChanges,
  mergeBase,
  readBlob,
  readCommit,
  readLog,
  resolveCommit,
  writeCommit,
} from '../git.ts';
import { flag, list, matches, paginate, type Request, required, route } from '../server/route.ts';
import { canPush } from '../services/access.ts';
import { revertCommit } from '../services/commits.ts';
import { limitedDiff, versionCommits } from '../services/diffs.ts';
import { moveRef } from '../services/pushes.ts';
import { isCiSource } from '../services/versions.ts';
import { latestVersion } from '../state.ts';

const REPOSITORY = '/projects/:id/repository';

export const commitOf = async ({ project, params }: Request, name: string = params.sha) =>
  readCommit(project.dir, found(await resolveCommit(project.dir, name), 'Commit'));

async function commitDetail(request: Request, sha?: string) {
  const { gl, project } = request;
  const commit = await commitOf(request, sha);
  const last = project.pipelines.findLast((pipeline) => pipeline.sha === commit.id && isCiSource(pipeline));
  const lines = (await limitedDiff(gl, project.dir, commit.parents[0], commit.id)).files.flatMap(({ diff }) =>
    diff.split('\n'),
  );
  const [additions, deletions] = ['+', '-'].map((sign) => lines.filter((line) => line.startsWith(sign)).length) as [
    number,
    number,
  ];
  return {
    ...commitEntity(gl, project, commit),
    stats: { additions, deletions, total: additions + deletions },
    status: last?.status ?? null,
    project_id: project.id,
    last_pipeline: last ? basicPipeline(gl, last) : null,
  };
}

export const lastCommitOf = (dir: string, sha: string, path: string) =>
  askGit(dir, ['log', '-1', '--format=%H', sha, '--', path]);

function needPush({ project, user, role }: Request, branch: string) {
  if (!canPush(project, user, branch, role)) throw forbidden('You are not allowed to push into this branch');
}

async function checkUnchanged(dir: string, tip: string | undefined, { file_path, last_commit_id }: any) {
  if (!tip || !last_commit_id) return;
  const expected = await lastCommitOf(dir, last_commit_id, file_path);
  if (expected && expected !== (await lastCommitOf(dir, tip, file_path))) {
    throw new Refusal(400, `The file has changed since you started editing it: ${file_path}`);
  }
}

async function fileChanges(dir: string, parent: string | undefined, actions: any[]) {
  const files: FileChanges = {};
  for (const { action, file_path, previous_path, content, encoding, execute_filemode } of actions) {
    const old = parent && (await readBlob(dir, parent, previous_path ?? file_path));
    if (action === 'create' && old) throw new Refusal(400, 'A file with this name already exists');
    if (action !== 'create' && !old) throw new Refusal(400, "A file with this name doesn't exist");
    if (action === 'move') files[previous_path] = null;
    const bytes = content === undefined ? old || '' : Buffer.from(content, encoding === 'base64' ? 'base64' : 'utf8');
    files[file_path] =
      action === 'delete' ? null : { content: bytes, mode: flag(execute_filemode) ? '100755' : '100644' };
  }
  return files;
}

// Commits are made one at a time, but each is checked before it joins the queue: two writers can both pass.
let queue: Promise<unknown> = Promise.resolve();

async function createCommit(request: Request) {
  const { gl, project, params, user } = request;
  required(request, 'branch', 'commit_message', 'actions');
  needPush(request, params.branch);
  const startName = params.start_sha ?? (params.start_branch === params.branch ? undefined : params.start_branch);
  const start = startName && (await commitOf(request, startName)).id;
  const checkedTip = branchTip(project, params.branch);
  if (start && checkedTip && !flag(params.force)) {
    throw new Refusal(
      400,
      `A branch called '${params.branch}' already exists. Switch to that branch in order to make changes`,
    );
  }
  if (!start && !checkedTip && branchTip(project, project.settings.default_branch)) {
    throw new Refusal(400, 'You can only create or edit files when you are on a branch');
  }
  for (const action of params.actions) await checkUnchanged(project.dir, start ?? checkedTip, action);
  const made = queue.then(async () => {
    const from = branchTip(project, params.branch);
    const parent = start ?? from;
    const to = await writeCommit(project.dir, {
      parents: parent ? [parent] : [],
      files: await fileChanges(project.dir, parent, params.actions),
      message: params.commit_message,
      author: { name: params.author_name ?? user.name, email: params.author_email ?? user.email },
      committer: user,
      time: gl.clock.now(),
    });
    await moveRef(gl, project, user, { ref: `refs/heads/${params.branch}`, from, to });
    return to;
  });
  queue = made.catch(() => {});
  return commitDetail(request, await made);
}

export const commitRoutes = [
  route(`GET ${REPOSITORY}/commits`, 'flow anon', async (request) => {
    const { gl, project, params } = request;
    const options = [
      flag(params.first_parent) && '--first-parent',
      params.since && `--since=${params.since}`,
      params.until && `--until=${params.until}`,
    ].filter(Boolean);
    const range = [
      ...options,
      '--end-of-options',
      params.ref_name ?? project.settings.default_branch,
      '--',
      ...list(params.path),
    ];
    const commits = await readLog(project.dir, range).catch(() => []);
    return paginate(request, commits, (commit) => commitEntity(gl, project, commit), false);
  }),
  route(`POST ${REPOSITORY}/commits`, 'flow', createCommit),
  route(`GET ${REPOSITORY}/commits/:sha`, 'flow job anon', (request) => commitDetail(request)),
  route(`GET ${REPOSITORY}/commits/:sha/diff`, 'flow anon', async (request) => {
    const { id, parents } = await commitOf(request);
    return paginate(request, (await limitedDiff(request.gl, request.project.dir, parents[0], id)).files);
  }),
  route(`GET ${REPOSITORY}/commits/:sha/signature`, 'flow anon', async (request) => {
    await commitOf(request);
    throw notFound('Signature');
  }),
  route(`GET ${REPOSITORY}/commits/:sha/merge_requests`, 'flow job anon', async (request) => {
    const { id } = await commitOf(request);
    const related = [];
    for (const mr of request.project.mergeRequests.filter(({ state }) => matches(request.params.state, state))) {
      const landed = mr.mergeCommit === id || mr.squashCommit === id;
      if (landed || (await versionCommits(mr, latestVersion(mr))).some((commit) => commit.id === id)) related.push(mr);
    }
    return paginate(request, related, (mr) => basicMergeRequest(request.gl, mr));
  }),
  route(`POST ${REPOSITORY}/commits/:sha/revert`, 'flow', async (request) => {
    const { gl, project, user, params } = request;
    required(request, 'branch');
    needPush(request, params.branch);
    found(branchTip(project, params.branch), 'Branch');
    const sha = await revertCommit(gl, project, user, (await commitOf(request)).id, params.branch);
    return commitEntity(gl, project, await readCommit(project.dir, sha));
  }),
  route(`GET ${REPOSITORY}/merge_base`, 'flow anon', async (request) => {
    const { gl, project, params } = request;
    const refs = list(params.refs);
    if (refs.length < 2) throw new Refusal(400, 'Provide at least 2 refs');
    const shas = await Promise.all(refs.map((ref) => resolveCommit(project.dir, ref)));
    if (shas.includes(undefined)) throw new Refusal(400, `Could not find ref: ${refs[shas.indexOf(undefined)]}`);
    const base = found(await mergeBase(project.dir, shas[0]!, shas[1]!), 'Merge Base');
    return commitEntity(gl, project, await readCommit(project.dir, base));
  }),
  route(`GET ${REPOSITORY}/compare`, 'flow anon', async (request) => {
    const { gl, project, params } = request;
    required(request, 'from', 'to');
    const from = found(await resolveCommit(project.dir, params.from), 'Ref');
    const to = found(await resolveCommit(project.dir, params.to), 'Ref');
    const commits = (await readLog(project.dir, ['--reverse', `${from}..${to}`])).map((commit) =>
      commitEntity(gl, project, commit),
    );
    const base = flag(params.straight) ? from : await mergeBase(project.dir, from, to);
    const { files, overflow } = await limitedDiff(gl, project.dir, base, to);
    return {
      commit: commits.at(-1) ?? null,
      commits,
      diffs: files,
      compare_timeout: overflow,
      compare_same_ref: from === to,
    };
  }),
];
