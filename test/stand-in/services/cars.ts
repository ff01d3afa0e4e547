import { type Car, type Instance, type MergeRequest, type Project, ROLES, type User } from '../state.ts';
import { roleOf } from './access.ts';
import { addSystemNote } from './notes.ts';

export const hasTrains = ({ settings }: Project) => settings.merge_pipelines_enabled && settings.merge_trains_enabled;
export const isActive = (car: Car) => car.status !== 'merged';
export const carOf = (mr: MergeRequest) => mr.project.cars.find((car) => car.mr === mr);
export const trainOf = (project: Project, branch: string) =>
  project.cars.filter((car) => isActive(car) && car.targetBranch === branch);

/** ee/app/models/ee/project_ci_cd_setting.rb */
export function isTrainEnforced(project: Project, user: User) {
  const { merge_train_enforcement: rule } = project.settings;
  if (!hasTrains(project) || rule === 'allow_bypass') return false;
  return rule !== 'enforce_with_owner_override' || roleOf(project, user) < ROLES.owner;
}

/** With a reason GitLab dropped it; without one, `user` took it off. The cars behind it are left to rebuild. */
export function removeCar(gl: Instance, car: Car, user: User, reason?: string) {
  const { mr } = car;
  mr.project.cars.splice(mr.project.cars.indexOf(car), 1);
  mr.autoMerge = undefined;
  if (car.pipeline?.status === 'pending')
    Object.assign(car.pipeline, { status: 'canceled', forcedStatus: 'canceled', updatedAt: gl.clock.now() });
  addSystemNote(gl, mr, user, `removed this merge request from the merge train${reason ? ` because ${reason}` : ''}`);
}
