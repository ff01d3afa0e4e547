import { randomUUID } from 'node:crypto';
import { basename, dirname } from 'node:path/posix';
import { jobEntity } from '../entities/pipelines.ts';
import { forbidden, found, notFound, Refusal } from '../errors.ts';
import { insufficientScope } from '../server/api.ts';
import { flag, list, needRole, oneOf, paginate, Reply, type Request, route } from '../server/route.ts';
import { artifactsOf, FILE_TYPES, hasArtifacts } from '../services/artifacts.ts';
import { retryJob } from '../services/pipelines.ts';
import { traceOf } from '../services/trace.ts';
import { type Project, ROLES } from '../state.ts';

const JOB = '/projects/:id/jobs/:job_id';

const buildsOf = (project: Project) =>
  project.pipelines.flatMap(({ jobs }) => jobs).filter(({ type }) => type === 'build');
const jobOf = ({ project, params }: Request) => found(buildsOf(project).find(({ id }) => String(id) === params.job_id));

function jobToDownload(request: Request) {
  if (request.caller?.kind === 'flow' && !request.gl.switches.flowDownloadsArtifacts) throw insufficientScope();
  const job = jobOf(request);
  const least = { all: 0, developer: ROLES.developer, maintainer: ROLES.maintainer, none: Number.POSITIVE_INFINITY };
  if (request.role < least[job.access ?? 'all']) throw forbidden();
  return job;
}

function archivedFiles(request: Request) {
  const job = jobToDownload(request);
  if (!job.paths || !hasArtifacts(job)) throw notFound();
  return job.paths;
}

export const jobRoutes = [
  route('GET /projects/:id/jobs', 'flow job', (request) => {
    const scopes = list(request.params.scope);
    const jobs = buildsOf(request.project).filter((job) => scopes.length === 0 || scopes.includes(job.status));
    return paginate(
      request,
      jobs.sort((a, b) => b.id - a.id),
      (job) => jobEntity(request.gl, job),
      false,
    );
  }),
  route(`GET ${JOB}`, 'flow', (request) => jobEntity(request.gl, jobOf(request))),
  route(
    `GET ${JOB}/trace`,
    'flow',
    (request) => new Reply(200, traceOf(jobOf(request), request.gl.switches), { 'content-type': 'text/plain' }),
  ),
  route(`POST ${JOB}/retry`, '', async (request) => {
    needRole(request, 'developer');
    const job = jobOf(request);
    if (!job.finishedAt || job.retried) throw forbidden('Job is not retryable');
    return jobEntity(request.gl, await retryJob(request.gl, job, { status: 'pending' }, request.user));
  }),
  route(`GET ${JOB}/artifacts`, 'flow job anon', (request) => {
    const { gl } = request;
    const job = jobToDownload(request);
    const offered = FILE_TYPES.filter((each) => !gl.switches.undownloadableTypes.includes(each));
    const type = gl.switches.honoursFileType ? oneOf(request, 'file_type', offered, 'archive') : 'archive';
    const { data, filename } = found(artifactsOf(job).find((artifact) => artifact.file_type === type));
    if (!gl.switches.redirectsArtifacts) return new Reply(200, data, { 'content-type': 'application/octet-stream' });
    const path = `/artifacts/${job.id}/${filename}?signature=${randomUUID()}`;
    gl.stored.set(path, data);
    return new Reply(302, undefined, { location: gl.storageUrl + path });
  }),
  route(`GET ${JOB}/artifacts/tree`, 'flow job anon', (request) => {
    const files = archivedFiles(request);
    const folder = request.params.path?.replace(/\/$/, '') || '.';
    const parentsOf = (path: string): string[] =>
      dirname(path) === '.' ? [] : [dirname(path), ...parentsOf(dirname(path))];
    const folders = [...new Set(Object.keys(files).flatMap(parentsOf))];
    if (folder !== '.' && !folders.includes(folder)) throw notFound();
    const entries = [
      ...folders.map((path) => ({ name: basename(path), path: `${path}/`, type: 'directory', mode: '040755' })),
      ...Object.entries(files).map(([path, data]) => ({
        name: basename(path),
        path,
        type: 'file',
        size: Buffer.byteLength(data),
        mode: '100644',
      })),
    ];
    const isUnder = (path: string) =>
      flag(request.params.recursive) ? folder === '.' || parentsOf(path).includes(folder) : dirname(path) === folder;
    return paginate(
      request,
      entries.filter(({ path }) => isUnder(path)),
    );
  }),
  route(`GET ${JOB}/artifacts/*path`, 'flow job anon', (request) => {
    const { path } = request.params;
    const files = archivedFiles(request);
    if (/(^|\/)\.\.(\/|$)|^\//.test(path)) throw new Refusal(400, '400 Bad request');
    if (!Object.hasOwn(files, path)) throw notFound();
    const type = path.endsWith('.json')
      ? 'application/json'
      : path.endsWith('.xml')
        ? 'text/xml; charset=utf-8'
        : 'application/octet-stream';
    return new Reply(200, Buffer.from(files[path]!), { 'content-type': type });
  }),
];
