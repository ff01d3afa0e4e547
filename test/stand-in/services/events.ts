import { basicUser } from '../entities/users.ts';
import { type Instance, type Noteable, type Project, type User, webUrl } from '../state.ts';

/** The `action` filter's values, with the `action_name` that each is shown as (app/models/event.rb). */
export const ACTION_NAMES: Record<string, string[]> = {
  created: ['opened'],
  updated: [],
  closed: ['closed'],
  reopened: ['opened'],
  pushed: ['pushed to', 'pushed new', 'deleted'],
  commented: ['commented on'],
  merged: ['accepted'],
  joined: ['joined'],
  left: ['left'],
  destroyed: ['destroyed'],
  expired: ['removed due to membership expiration from'],
  approved: ['approved'],
  transferred: ['transferred'],
};

export function addEvent(gl: Instance, project: Project, author: User, action: string, fields: object) {
  const event = {
    id: gl.nextId(),
    project_id: project.id,
    action_name: ACTION_NAMES[action]![0],
    target_id: null,
    target_iid: null,
    target_type: null,
    author_id: author.id,
    target_title: null,
    created_at: gl.clock.now(),
    author: basicUser(gl, author),
    imported: false,
    imported_from: 'none',
    ...fields,
    author_username: author.username,
  };
  // The action is filtered on but never shown.
  project.events.push(Object.defineProperty(event, 'action', { value: action }));
}

export function addEventOn(gl: Instance, item: Noteable, author: User, action: string) {
  const target = { target_id: item.id, target_iid: item.iid, target_type: item.type, target_title: item.title };
  addEvent(gl, item.project, author, action, target);
}

/** Records a delivery for each webhook that has this switch on, such as `push_events`. */
export function deliver(gl: Instance, project: Project, event: string, payload: object) {
  for (const hook of project.hooks.filter((each) => each[event])) {
    gl.deliveries.push({ hookId: hook.id, url: hook.url, event, payload });
  }
}

export function deliverChange(gl: Instance, item: Noteable, user: User, action: string) {
  const isIssue = item.type === 'Issue';
  deliver(gl, item.project, isIssue ? 'issues_events' : 'merge_requests_events', {
    object_kind: isIssue ? 'issue' : 'merge_request',
    user: basicUser(gl, user),
    project: { id: item.project.id, path_with_namespace: item.project.path },
    object_attributes: { id: item.id, iid: item.iid, state: item.state, url: webUrl(gl, item), action },
  });
}
