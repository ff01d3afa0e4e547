import { basicMergeRequest, fullMergeRequest, issueEntity } from '../entities/issuables.ts';
import { basicPipeline } from '../entities/pipelines.ts';
import { commitEntity } from '../entities/repository.ts';
import { basicUser } from '../entities/users.ts';
import { found } from '../errors.ts';
import { branchTip, git } from '../git.ts';
import {
  flag,
  list,
  matches,
  mergeRequestOf,
  needRole,
  ordered,
  paginate,
  Reply,
  type Request,
  required,
  route,
  writerOf,
} from '../server/route.ts';
import { patchId, rawDiff, versionCommits, versionDiff } from '../services/diffs.ts';
import { issuesClosedBy } from '../services/issues.ts';
import { createMergeRequest } from '../services/merge-requests.ts';
import { checkMergeability } from '../services/merging.ts';
import { edit, interpret } from '../services/quick-actions.ts';
import { pipelinesOf } from '../services/versions.ts';
import { headOf, type Instance, isDraft, latestVersion, type MergeRequest, type Version } from '../state.ts';
import { editOf, ISSUABLE_ORDER, isListed } from './issuable-params.ts';

const MR = '/projects/:id/merge_requests/:iid';

/** A route that reads one MR. */
const reading = (path: string, openTo: string, read: (request: Request, mr: MergeRequest) => unknown) =>
  route(`GET ${MR}${path}`, openTo, (request) => read(request, mergeRequestOf(request)));

async function versionEntity(gl: Instance, mr: MergeRequest, version: Version) {
  const { files, overflow, size } = await versionDiff(gl, mr, version);
  return {
    id: version.id,
    head_commit_sha: version.head,
    base_commit_sha: version.base,
    start_commit_sha: version.start,
    created_at: version.createdAt,
    merge_request_id: mr.id,
    state: overflow ? 'overflow' : files.length > 0 ? 'collected' : 'empty',
    real_size: files.length > 0 || overflow ? size : null,
    patch_id_sha: await patchId(mr, version),
  };
}

export const mergeRequestRoutes = [
  route('GET /projects/:id/merge_requests', 'flow job anon', (request) => {
    const { gl, project, params } = request;
    const wanted = project.mergeRequests.filter(
      (mr) =>
        isListed(request, mr) &&
        matches(params.target_branch, mr.targetBranch) &&
        matches(params.source_branch, mr.sourceBranch) &&
        matches(params.wip, isDraft(mr) ? 'yes' : 'no'),
    );
    const keys = { ...ISSUABLE_ORDER, merged_at: (mr: MergeRequest) => mr.mergedAt ?? '' };
    return paginate(request, ordered<MergeRequest>(request, wanted, keys), async (mr) => {
      if (flag(params.with_merge_status_recheck)) await checkMergeability(mr);
      return basicMergeRequest(gl, mr);
    });
  }),
  route('POST /projects/:id/merge_requests', 'flow', async (request) => {
    const { gl, project, params, caller, user } = request;
    required(request, 'title', 'source_branch', 'target_branch');
    needRole(request, 'developer');
    const target = found(
      gl.projects.find(({ id }) => id === Number(params.target_project_id ?? project.id)),
      'Project',
    );
    const { text, run } = interpret(gl, writerOf(request), params.description ?? '');
    const mr = await createMergeRequest(gl, target, (caller?.kind === 'flow' && caller.human) || user, {
      title: params.title,
      description: text || null,
      sourceProject: project,
      sourceBranch: params.source_branch,
      targetBranch: params.target_branch,
      labels: list(params.labels),
      squash: flag(params.squash) ?? false,
      removeSourceBranch: flag(params.remove_source_branch) ?? false,
    });
    await run(mr);
    return fullMergeRequest(gl, mr, user);
  }),
  reading('', 'flow job anon', async ({ gl, user, project, params }, mr) => {
    const entity = {
      ...(await fullMergeRequest(gl, mr, user)),
      ...(flag(params.include_rebase_in_progress) && { rebase_in_progress: mr.rebasing === true }),
    };
    if (!flag(params.include_diverged_commits_count)) return entity;
    const behind = await git(project.dir, [
      'rev-list',
      '--count',
      `${headOf(mr)}..${branchTip(project, mr.targetBranch)}`,
    ]);
    return { ...entity, diverged_commits_count: Number(behind) };
  }),
  route(`PUT ${MR}`, 'flow', async (request) => {
    const { gl, params, user } = request;
    const mr = mergeRequestOf(request);
    await edit(gl, mr, writerOf(request), editOf(request, mr));
    mr.squash = flag(params.squash) ?? mr.squash;
    mr.removeSourceBranch = flag(params.remove_source_branch) ?? mr.removeSourceBranch;
    return fullMergeRequest(gl, mr, user);
  }),
  reading('/versions', 'flow', (request, mr) =>
    paginate(request, mr.versions.toReversed(), (version) => versionEntity(request.gl, mr, version)),
  ),
  reading('/versions/:version_id', 'flow', async ({ gl, project, params }, mr) => {
    const version = found(mr.versions.find(({ id }) => String(id) === params.version_id));
    return {
      ...(await versionEntity(gl, mr, version)),
      commits: (await versionCommits(mr, version)).map((commit) => commitEntity(gl, project, commit)),
      diffs: (await versionDiff(gl, mr, version)).files,
    };
  }),
  reading('/diffs', 'flow anon', async (request, mr) =>
    paginate(request, (await versionDiff(request.gl, mr, latestVersion(mr))).files),
  ),
  reading('/changes', 'flow anon', async ({ gl, user }, mr) => {
    const { files, overflow } = await versionDiff(gl, mr, latestVersion(mr));
    return { ...(await fullMergeRequest(gl, mr, user)), changes: files, overflow };
  }),
  reading('/raw_diffs', 'flow anon', async ({ project }, mr) => {
    return new Reply(200, await rawDiff(project.dir, latestVersion(mr).base, headOf(mr)), {
      'content-type': 'text/plain',
    });
  }),
  reading('/commits', 'flow anon', async (request, mr) =>
    paginate(request, await versionCommits(mr, latestVersion(mr)), (commit) =>
      commitEntity(request.gl, mr.project, commit),
    ),
  ),
  reading('/pipelines', 'flow anon', async (request, mr) => {
    const commits = (await Promise.all(mr.versions.map((version) => versionCommits(mr, version)))).flat();
    const pipelines = pipelinesOf(mr, (sha) => commits.some(({ id }) => id === sha));
    return paginate(request, pipelines, (pipeline) => basicPipeline(request.gl, pipeline));
  }),
  reading('/reviewers', 'flow anon', (request, mr) =>
    paginate(request, mr.reviewers, (user) => ({
      user: basicUser(request.gl, user),
      state: mr.reviewStates?.get(user) ?? 'unreviewed',
      created_at: mr.createdAt,
    })),
  ),
  reading('/resource_label_events', '', (request, mr) =>
    paginate(request, mr.labelEvents ?? [], ({ id, user, name, action, at }) => ({
      id,
      user: basicUser(request.gl, user),
      created_at: at,
      resource_type: 'MergeRequest',
      resource_id: mr.id,
      label: { name },
      action,
    })),
  ),
  reading('/closes_issues', 'flow anon', (request, mr) =>
    paginate(request, issuesClosedBy(mr), (issue) => issueEntity(request.gl, issue)),
  ),
];
