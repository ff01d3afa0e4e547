import { basicPipeline, fullPipeline, jobEntity } from '../entities/pipelines.ts';
import { forbidden, found, Refusal } from '../errors.ts';
import { branchTip } from '../git.ts';
import { flag, inPeriod, list, matches, ordered, paginate, type Request, route } from '../server/route.ts';
import { testReport, testReportSummary } from '../services/test-reports.ts';
import { isCiSource } from '../services/versions.ts';
import { type Job, type Pipeline, ROLES } from '../state.ts';

const PIPELINE = '/projects/:id/pipelines/:pipeline_id';

const pipelineOf = ({ project, params }: Request) =>
  found(project.pipelines.find(({ id }) => String(id) === params.pipeline_id));

function jobPage(request: Request, type: Job['type']) {
  const { gl, params } = request;
  const scopes = list(params.scope);
  const jobs = pipelineOf(request).jobs.filter(
    (job) =>
      job.type === type &&
      (!job.retried || flag(params.include_retried)) &&
      (scopes.length === 0 || scopes.includes(job.status)),
  );
  return paginate(request, jobs.reverse(), (job) => jobEntity(gl, job));
}

export const pipelineRoutes = [
  route('GET /projects/:id/pipelines', 'flow job anon', (request) => {
    const { gl, project, params } = request;
    const wanted = project.pipelines.filter(
      (pipeline) =>
        (params.source ? pipeline.source === params.source : !pipeline.parent) &&
        (matches(params.ref, pipeline.ref) || params.ref === pipeline.mergeRequest?.sourceBranch) &&
        matches(params.sha, pipeline.sha) &&
        matches(params.status, pipeline.status) &&
        matches(params.username, pipeline.user.username) &&
        inPeriod(request, 'created', pipeline.createdAt) &&
        inPeriod(request, 'updated', pipeline.updatedAt),
    );
    const sorted = ordered<Pipeline>(request, wanted, {
      id: ({ id }) => id,
      status: ({ status }) => status,
      ref: ({ ref }) => ref,
      updated_at: ({ updatedAt }) => updatedAt,
      user_id: ({ user }) => user.id,
    });
    return paginate(request, sorted, (pipeline) => ({ ...basicPipeline(gl, pipeline), name: null }));
  }),
  route('GET /projects/:id/pipelines/latest', 'flow anon', ({ gl, project, params }) => {
    const ref = params.ref ?? project.settings.default_branch;
    const latest = project.pipelines.findLast(
      (each) => isCiSource(each) && each.ref === ref && each.sha === branchTip(project, ref),
    );
    if (!latest) throw forbidden();
    return fullPipeline(gl, latest);
  }),
  route(`GET ${PIPELINE}`, 'flow job anon', (request) => ({
    ...fullPipeline(request.gl, pipelineOf(request)),
    name: null,
  })),
  route(`GET ${PIPELINE}/jobs`, 'flow job anon', (request) => jobPage(request, 'build')),
  route(`GET ${PIPELINE}/bridges`, 'flow job anon', (request) => jobPage(request, 'bridge')),
  route(`GET ${PIPELINE}/trigger_jobs`, 'flow job anon', (request) => {
    if (!request.gl.switches.triggerJobsRoute) throw new Refusal(404, { error: '404 Not Found' });
    return jobPage(request, 'bridge');
  }),
  route(`GET ${PIPELINE}/variables`, 'flow', (request) => {
    const pipeline = pipelineOf(request);
    // app/policies/ci/pipeline_policy.rb: Maintainers, and the Developer who started it.
    if (request.role < (pipeline.user === request.user ? ROLES.developer : ROLES.maintainer)) throw forbidden();
    return Object.entries(pipeline.variables).map(([key, value]) => ({
      variable_type: 'env_var',
      key,
      value,
      raw: false,
    }));
  }),
  route(`GET ${PIPELINE}/test_report`, 'flow anon', (request) => testReport(pipelineOf(request))),
  route(`GET ${PIPELINE}/test_report_summary`, 'flow anon', (request) => testReportSummary(pipelineOf(request))),
];
