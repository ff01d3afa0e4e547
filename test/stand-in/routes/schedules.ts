import { basicUser } from '../entities/users.ts';
import { forbidden, Refusal } from '../errors.ts';
import { branchTip } from '../git.ts';
import { flag, needRole, paginate, type Request, removeFrom, required, route, withId } from '../server/route.ts';
import { canMerge } from '../services/access.ts';
import { maySetVariables, requestPipeline } from '../services/starting.ts';

const SCHEDULES = '/projects/:id/pipeline_schedules';

const scheduleOf = ({ project, params }: Request) =>
  withId<any>(project.schedules, params.schedule_id, 'Pipeline Schedule');

/** Only its owner may change a schedule; a Maintainer must take it over first. */
function ownSchedule(request: Request) {
  const schedule = scheduleOf(request);
  if (schedule.owner.id !== request.user.id) throw forbidden();
  return schedule;
}

function changed({ gl, project, user, params }: Request, old: any) {
  const {
    description = old.description,
    cron = old.cron,
    cron_timezone = old.cron_timezone,
    inputs = old.inputs,
  } = params;
  const name: string = params.ref ?? old.ref;
  const branch = name.replace(/^refs\/heads\//, '');
  if (!canMerge(project, user, branch)) throw forbidden();
  if (cron.trim().split(/\s+/).length !== 5) throw new Refusal(400, { message: { cron: ['syntax is invalid'] } });
  const ref = branchTip(project, branch) ? `refs/heads/${branch}` : name;
  const now = gl.clock.now();
  const active = flag(params.active) ?? old.active;
  // The cron line is not evaluated: a schedule runs only when it is played.
  return { ...old, description, ref, cron, cron_timezone, next_run_at: now, active, updated_at: now, inputs };
}

export const scheduleRoutes = [
  route(`GET ${SCHEDULES}`, '', (request) => {
    const { scope } = request.params;
    const wanted = request.project.schedules.filter(({ active }) => !scope || active === (scope === 'active'));
    return paginate(request, wanted.reverse(), ({ variables: _, ...schedule }) => schedule);
  }),
  route(`GET ${SCHEDULES}/:schedule_id`, '', scheduleOf),
  route(`POST ${SCHEDULES}`, '', (request) => {
    const { gl, project, user } = request;
    required(request, 'description', 'ref', 'cron');
    const fresh = {
      id: gl.nextId(),
      created_at: gl.clock.now(),
      owner: basicUser(gl, user),
      variables: [],
      inputs: [],
    };
    const schedule = changed(request, { ...fresh, cron_timezone: 'UTC', active: true });
    project.schedules.push(schedule);
    return schedule;
  }),
  route(`PUT ${SCHEDULES}/:schedule_id`, '', (request) => {
    const schedule = ownSchedule(request);
    return Object.assign(schedule, changed(request, schedule));
  }),
  route(`DELETE ${SCHEDULES}/:schedule_id`, '', (request) => {
    const schedule = scheduleOf(request);
    if (schedule.owner.id !== request.user.id) needRole(request, 'maintainer');
    return removeFrom(request.project.schedules, schedule);
  }),
  route(`POST ${SCHEDULES}/:schedule_id/take_ownership`, '', (request) => {
    needRole(request, 'maintainer');
    return Object.assign(scheduleOf(request), { owner: basicUser(request.gl, request.user) });
  }),
  route(`POST ${SCHEDULES}/:schedule_id/variables`, '', (request) => {
    required(request, 'key', 'value');
    if (!maySetVariables(request.project, request.user)) throw forbidden();
    const { key, value, variable_type = 'env_var' } = request.params;
    const variable = { variable_type, key, value, raw: false };
    ownSchedule(request).variables.push(variable);
    return variable;
  }),
  route(`POST ${SCHEDULES}/:schedule_id/play`, '', async (request) => {
    const { ref, variables } = scheduleOf(request);
    const values = Object.fromEntries(variables.map(({ key, value }: any) => [key, value]));
    await requestPipeline(request.gl, request.project, request.user, ref, 'schedule', values);
    return { message: '201 Created' };
  }),
];
