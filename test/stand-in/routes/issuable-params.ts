import { badParameter } from '../errors.ts';
import { inPeriod, list, matches, oneOf, type Request } from '../server/route.ts';
import type { Edit } from '../services/merge-requests.ts';
import type { Noteable } from '../state.ts';

/** The list filters that issues and merge requests share. */
export function isListed(request: Request, item: Noteable) {
  const { params } = request;
  const state = oneOf(
    request,
    'state',
    ['opened', 'closed', 'all', ...(item.type === 'Issue' ? [] : ['locked', 'merged'])],
    'all',
  );
  const searched = () =>
    list(params.in ?? 'title,description')
      .map((field) => item[field as 'title'] ?? '')
      .join('\n');
  return (
    (state === 'all' || state === item.state) &&
    matches(params.author_id, item.author.id) &&
    matches(params.author_username, item.author.username) &&
    list(params.labels).every((label) => item.labels.includes(label)) &&
    (!params.iids || list(params.iids).includes(String(item.iid))) &&
    (!params.search || searched().toLowerCase().includes(params.search.toLowerCase())) &&
    inPeriod(request, 'created', item.createdAt) &&
    inPeriod(request, 'updated', item.updatedAt)
  );
}

export const ISSUABLE_ORDER = {
  created_at: (item: Noteable) => item.createdAt,
  updated_at: (item: Noteable) => item.updatedAt,
  title: (item: Noteable) => item.title,
};

const EDITABLE = `title description labels add_labels remove_labels target_branch state_event assignee_id assignee_ids
  reviewer_ids squash remove_source_branch confidential`.split(/\s+/);

export function editOf(request: Request, item: Noteable): Edit {
  const { gl, params } = request;
  if (!EDITABLE.some((name) => name in params)) {
    throw badParameter(`${EDITABLE.join(', ')} are missing, at least one parameter must be provided`);
  }
  const users = (ids: unknown) =>
    ids === undefined ? undefined : gl.users.filter(({ id }) => list(ids).includes(String(id)));
  const labels = [...(params.labels === undefined ? item.labels : list(params.labels)), ...list(params.add_labels)];
  return {
    title: params.title,
    description: params.description,
    labels: labels.filter((label) => !list(params.remove_labels).includes(label)),
    targetBranch: params.target_branch,
    stateEvent: oneOf(request, 'state_event', ['close', 'reopen']) as Edit['stateEvent'],
    assignees: users(params.assignee_ids ?? params.assignee_id),
    reviewers: users(params.reviewer_ids),
  };
}
