import { basicUser } from '../entities/users.ts';
import { forbidden, found, Refusal } from '../errors.ts';
import { git } from '../git.ts';
import { flag, matches, needRole, oneOf, paginate, type Request, required, route } from '../server/route.ts';
import { canMerge } from '../services/access.ts';
import { addJob, createPipeline, latestJobs, settle } from '../services/pipelines.ts';
import { isCiSource } from '../services/versions.ts';
import type { Instance, Job } from '../state.ts';
import { commitOf } from './commits.ts';

const statusEntity = (gl: Instance, job: Job) => ({
  id: job.id,
  sha: job.pipeline.sha,
  ref: job.pipeline.ref,
  status: job.status,
  name: job.name,
  target_url: job.targetUrl ?? null,
  description: job.description ?? null,
  created_at: job.createdAt,
  started_at: job.status === 'pending' ? null : job.createdAt,
  finished_at: job.finishedAt ?? null,
  allow_failure: job.allowFailure ?? false,
  coverage: job.coverage ?? null,
  pipeline_id: job.pipeline.id,
  author: basicUser(gl, job.user),
});

/** app/services/ci/create_commit_status_service.rb: with no pipeline to join, it makes an `external` one. */
async function postStatus(request: Request) {
  const { gl, project, user, params } = request;
  required(request, 'state');
  needRole(request, 'developer');
  const status = oneOf(request, 'state', ['pending', 'running', 'success', 'failed', 'canceled', 'skipped'])!;
  const sha = (await commitOf(request)).id;
  const existing = project.pipelines.findLast(
    (each) =>
      isCiSource(each) && each.sha === sha && matches(params.ref, each.ref) && matches(params.pipeline_id, each.id),
  );
  const firstBranch = async () =>
    (await git(project.dir, [
      'for-each-ref',
      '--count=1',
      '--format=%(refname:lstrip=2)',
      '--contains',
      sha,
      'refs/heads',
    ])) || undefined;
  const ref = found(params.ref ?? existing?.ref ?? (await firstBranch()), 'References for commit');
  if (!canMerge(project, user, ref)) throw forbidden();
  const pipeline = existing ?? (await createPipeline(gl, project, { sha, ref, user, source: 'external', jobs: [] }));
  const name = params.name ?? params.context ?? 'default';
  const earlier = latestJobs(pipeline).find((job) => job.type === 'status' && job.name === name);
  if (earlier && !earlier.finishedAt && earlier.status === status) {
    throw new Refusal(400, `Cannot transition status via :${status === 'running' ? 'run' : 'enqueue'} from :${status}`);
  }
  if (earlier?.finishedAt) earlier.retried = true;
  const fields = {
    name,
    status,
    user,
    targetUrl: params.target_url,
    description: params.description,
    coverage: params.coverage,
  };
  const job =
    earlier && !earlier.retried
      ? Object.assign(earlier, fields)
      : await addJob(gl, pipeline, { ...fields, type: 'status', stage: 'external' });
  await settle(gl, pipeline);
  return statusEntity(gl, job);
}

export const statusRoutes = [
  route('POST /projects/:id/statuses/:sha', '', postStatus),
  route('GET /projects/:id/repository/commits/:sha/statuses', '', async (request) => {
    const { gl, project, params } = request;
    const sha = (await commitOf(request)).id;
    const jobs = project.pipelines
      .filter((pipeline) => isCiSource(pipeline) && pipeline.sha === sha && matches(params.ref, pipeline.ref))
      .flatMap((pipeline) => (flag(params.all) ? pipeline.jobs : latestJobs(pipeline)));
    return paginate(
      request,
      jobs.filter((job) => matches(params.name, job.name)),
      (job) => statusEntity(gl, job),
    );
  }),
];
