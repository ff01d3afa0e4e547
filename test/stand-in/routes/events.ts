import { badParameter, found } from '../errors.ts';
import { matches, oneOf, paginate, type Request, route } from '../server/route.ts';
import { canSee } from '../services/access.ts';
import { ACTION_NAMES } from '../services/events.ts';
import type { User } from '../state.ts';

const TARGET_TYPES: Record<string, string> = {
  issue: 'Issue',
  milestone: 'Milestone',
  merge_request: 'MergeRequest',
  note: 'Note',
  project: 'Project',
  snippet: 'Snippet',
  user: 'User',
};

/** app/finders/events_finder.rb: `after` and `before` are dates and exclude the day named; the order is by id. */
function eventPage(request: Request, events: any[]) {
  const action = oneOf(request, 'action', Object.keys(ACTION_NAMES));
  const type = TARGET_TYPES[oneOf(request, 'target_type', Object.keys(TARGET_TYPES)) ?? ''];
  const [after, before] = ['after', 'before'].map((name) => {
    const value = request.params[name];
    if (value !== undefined && !/^\d{4}-\d\d-\d\d/.test(value)) throw badParameter(`${name} is invalid`);
    return value?.slice(0, 10);
  });
  const wanted = events.filter((event) => {
    const day = event.created_at.slice(0, 10);
    return matches(action, event.action) && matches(type, event.target_type) && !(day <= after) && !(day >= before);
  });
  const direction = oneOf(request, 'sort', ['asc', 'desc'], 'desc') === 'asc' ? 1 : -1;
  return paginate(
    request,
    wanted.sort((a, b) => direction * (a.id - b.id)),
  );
}

function eventsBy({ gl, caller }: Request, user: User) {
  const visible = gl.projects.filter((project) => canSee(project, caller));
  return visible.flatMap((project) => project.events).filter((event) => event.author_id === user.id);
}

export const eventRoutes = [
  route('GET /projects/:id/events', 'anon', (request) => eventPage(request, request.project.events)),
  route('GET /events', 'flow', (request) => eventPage(request, eventsBy(request, request.user))),
  route('GET /users/:user_id/events', 'anon', (request) => {
    const user = request.gl.users.find(({ id, username }) => [String(id), username].includes(request.params.user_id));
    return eventPage(request, eventsBy(request, found(user, 'User')));
  }),
];
