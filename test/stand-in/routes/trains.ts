import { issuableIdentity } from '../entities/issuables.ts';
import { basicPipeline } from '../entities/pipelines.ts';
import { basicUser } from '../entities/users.ts';
import { found } from '../errors.ts';
import {
  flag,
  matches,
  mergeRequestOf,
  needRole,
  oneOf,
  ordered,
  paginate,
  type Request,
  type Route,
  route,
} from '../server/route.ts';
import { carOf, isActive } from '../services/cars.ts';
import { joinTrain } from '../services/trains.ts';
import { type Car, type Instance, webUrl } from '../state.ts';

const TRAINS = '/projects/:id/merge_trains';

function carEntity(gl: Instance, { id, mr, user, pipeline, status, targetBranch, ...times }: Car) {
  const { createdAt, updatedAt, mergedAt } = times;
  return {
    id,
    merge_request: { ...issuableIdentity(mr), web_url: webUrl(gl, mr) },
    user: basicUser(gl, user),
    pipeline: pipeline ? basicPipeline(gl, pipeline) : null,
    created_at: createdAt,
    updated_at: updatedAt,
    target_branch: targetBranch,
    status,
    merged_at: mergedAt ?? null,
    duration: mergedAt ? Math.round((Date.parse(mergedAt) - Date.parse(createdAt)) / 1000) : null,
  };
}

function listCars(request: Request, branch = request.params.target_branch) {
  const scope = oneOf(request, 'scope', ['active', 'complete']);
  const cars = request.project.cars.filter(
    (car) => matches(branch, car.targetBranch) && matches(scope, isActive(car) ? 'active' : 'complete'),
  );
  return paginate(request, ordered(request, cars, { id: ({ id }) => id }), (car) => carEntity(request.gl, car));
}

const forDevelopers = (signature: string, handle: Route['handle']) =>
  route(signature, '', (request) => {
    needRole(request, 'developer');
    return handle(request);
  });

/** ee/lib/api/merge_trains.rb */
export const trainRoutes = [
  forDevelopers(`GET ${TRAINS}`, listCars),
  forDevelopers(`GET ${TRAINS}/:target_branch`, listCars),
  forDevelopers(`GET ${TRAINS}/merge_requests/:iid`, (request) =>
    carEntity(request.gl, found(carOf(mergeRequestOf(request)), 'Merge Train Merge Request')),
  ),
  forDevelopers(`POST ${TRAINS}/merge_requests/:iid`, async (request) => {
    const { gl, user, params } = request;
    const mr = mergeRequestOf(request);
    await joinTrain(gl, mr, user, { sha: params.sha, squash: flag(params.squash) });
    return Object.assign(await listCars(request, mr.targetBranch), { status: 201 });
  }),
];
