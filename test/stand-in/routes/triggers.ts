import { randomBytes } from 'node:crypto';
import { fullPipeline } from '../entities/pipelines.ts';
import { basicUser } from '../entities/users.ts';
import { forbidden, found } from '../errors.ts';
import { managing, needRole, paginate, type Request, removeFrom, required, route, withId } from '../server/route.ts';
import { requestPipeline } from '../services/starting.ts';

const TRIGGERS = '/projects/:id/triggers';

const triggerOf = ({ project, params }: Request) => withId<any>(project.triggers, params.trigger_id, 'Trigger');

/** Only its owner sees the whole token (app/presenters/ci/trigger_presenter.rb). */
const triggerEntity = ({ user }: Request, trigger: any) => ({
  ...trigger,
  token: trigger.owner.id === user.id ? trigger.token : trigger.token.slice(6, 10),
});

async function pull(request: Request) {
  const { gl, project, params, headers } = request;
  required(request, 'token', 'ref');
  if (headers['x-gitlab-event'] === 'Pipeline Hook') throw forbidden();
  const { token, ...payload } = params;
  const trigger = project.triggers.find((each) => each.token === token);
  const job = gl.tokens.get(token);
  const user = found(
    trigger ? gl.users.find(({ id }) => id === trigger.owner.id) : job?.kind === 'job' ? job.user : undefined,
  );
  const variables = { ...params.variables, TRIGGER_PAYLOAD: JSON.stringify(payload) };
  const pipeline = await requestPipeline(gl, project, user, params.ref, trigger ? 'trigger' : 'pipeline', variables);
  if (trigger) trigger.last_used = pipeline.createdAt;
  return fullPipeline(gl, pipeline);
}

export const triggerRoutes = [
  managing(`GET ${TRIGGERS}`, (request) =>
    paginate(request, request.project.triggers, (each) => triggerEntity(request, each)),
  ),
  managing(`GET ${TRIGGERS}/:trigger_id`, (request) => triggerEntity(request, triggerOf(request))),
  managing(`POST ${TRIGGERS}`, (request) => {
    const { gl, project, user, params } = request;
    required(request, 'description');
    const now = gl.clock.now();
    const trigger = {
      id: gl.nextId(),
      token: `glptt-${randomBytes(20).toString('hex')}`,
      description: params.description,
      created_at: now,
      updated_at: now,
      last_used: null,
      expires_at: params.expires_at ?? null,
      owner: basicUser(gl, user),
    };
    project.triggers.push(trigger);
    return trigger;
  }),
  managing(`DELETE ${TRIGGERS}/:trigger_id`, (request) => removeFrom(request.project.triggers, triggerOf(request))),
  route('POST /projects/:id/trigger/pipeline', 'job anon trigger', pull),
  route('POST /projects/:id/ref/:ref/trigger/pipeline', 'job anon trigger', pull),
  route('POST /projects/:id/pipeline', '', async (request) => {
    const { gl, project, user, params } = request;
    required(request, 'ref');
    needRole(request, 'developer');
    const variables = Object.fromEntries((params.variables ?? []).map(({ key, value }: any) => [key, value]));
    return fullPipeline(gl, await requestPipeline(gl, project, user, params.ref, 'api', variables));
  }),
];
