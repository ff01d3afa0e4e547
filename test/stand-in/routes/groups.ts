import { basicMergeRequest } from '../entities/issuables.ts';
import { flag, matches, ordered, paginate, type Request, route } from '../server/route.ts';
import { callerRole, canSee } from '../services/access.ts';
import { projectsIn } from '../services/groups.ts';
import type { MergeRequest, Project } from '../state.ts';
import { ISSUABLE_ORDER, isListed } from './issuable-params.ts';
import { projectEntity } from './projects.ts';

const visible = ({ gl, group, caller }: Request) => projectsIn(gl, group).filter((project) => canSee(project, caller));

/** lib/api/groups.rb, and the group's list in lib/api/merge_requests.rb. */
export const groupRoutes = [
  route('GET /groups/:id', '', ({ gl, group: { id, path } }) => ({
    id,
    name: path.split('/').at(-1),
    path: path.split('/').at(-1),
    full_path: path,
    web_url: `${gl.url}/groups/${path}`,
    visibility: 'private',
    parent_id: gl.groups.find((other) => other.path === path.replace(/\/?[^/]+$/, ''))?.id ?? null,
  })),
  route('GET /groups/:id/projects', '', (request) => {
    const { group, params, caller } = request;
    const wanted = visible(request).filter(
      ({ groups, settings }) =>
        (flag(params.include_subgroups) || groups.at(-1) === group) &&
        matches(flag(params.archived), settings.archived),
    );
    const keys = {
      created_at: ({ createdAt }: Project) => createdAt,
      id: ({ id }: Project) => id,
      last_activity_at: ({ events, createdAt }: Project) => events.at(-1)?.created_at ?? createdAt,
    };
    return paginate(request, ordered<Project>(request, wanted, keys), (project) =>
      projectEntity({ ...request, project, role: callerRole(project, caller) }),
    );
  }),
  route('GET /groups/:id/merge_requests', '', (request) => {
    const wanted = visible(request)
      .filter(({ settings }) => !settings.archived)
      .flatMap(({ mergeRequests }) => mergeRequests.filter((mr) => isListed(request, mr)));
    return paginate(request, ordered<MergeRequest>(request, wanted, ISSUABLE_ORDER), (mr) => {
      const entity = basicMergeRequest(request.gl, mr);
      return flag(request.params.with_labels_details)
        ? { ...entity, labels: mr.labels.map((name) => ({ name })) }
        : entity;
    });
  }),
];
