import { parse } from 'yaml';
import { type CatalogItem, type Instance, type Project, ROLES } from '../state.ts';
import { addUser } from './accounts.ts';

/** Some of GitLab's tools, under its ids. */
const TOOLS = {
  create_merge_request_note: 9,
  get_job_logs: 19,
  get_merge_request: 20,
  get_project: 22,
  get_repository_file: 23,
  list_all_merge_request_notes: 27,
  list_commits: 28,
  list_merge_request_diffs: 34,
  list_repository_tree: 59,
  gitlab_api_get: 78,
  get_pipeline_failing_jobs: 81,
};

export function builtInTools({ switches }: Instance) {
  return Object.entries(TOOLS)
    .filter(([name]) => switches.genericApiTools || name !== 'gitlab_api_get')
    .map(([name, id]) => ({ id: `gid://gitlab/Ai::Catalog::BuiltInTool/${id}`, name }));
}

function isMapping(text: string) {
  try {
    return parse(text, { maxAliasCount: 0 })?.constructor === Object;
  } catch {
    return false;
  }
}

/** The model's validations. A flow's schema and the engine's compile are not among them. */
export function itemErrors({ type, name, description, versions }: CatalogItem) {
  const { definition = '' } = versions.at(-1)!;
  return [
    type === 'FLOW' && !isMapping(definition) && 'Flow definition does not have a valid YAML syntax',
    name.length < 3 && 'Name is too short (minimum is 3 characters)',
    !description.trim() && "Description can't be blank",
    description.length > 1024 && 'Description is too long (maximum is 1024 characters)',
  ].filter((error) => error !== false);
}

/** Enabling a flow reuses the group's account of that name if no other flow has it, and else makes one. */
export function enable(gl: Instance, project: Project, item: CatalogItem) {
  item.consumerId = `gid://gitlab/Ai::Catalog::ItemConsumer/${gl.nextId()}`;
  if (item.type !== 'FLOW') return;
  const username = `ai-${item.name}-${project.path.split('/')[0]}`.toLowerCase().replace(/[^\w]+/g, '-');
  const existing = gl.users.find((user) => user.username === username);
  const isTaken = gl.projects.some(({ catalog }) => catalog.some(({ account }) => account && account === existing));
  item.account ??=
    existing?.bot && !isTaken
      ? existing
      : addUser(gl, existing ? `${username}${gl.nextId()}` : username, { name: item.name, bot: true });
  project.members.set(item.account, Math.max(ROLES.developer, project.members.get(item.account) ?? 0));
}

const EVENTS = `mention assign assign_reviewer pipeline_hooks merge_request_ready merge_request_code_conflict
  merge_request work_item commit_to_default_branch`.split(/\s+/);

export function triggerErrors(item: CatalogItem, { eventTypes = [] as number[], filter = {} }) {
  const invalid = eventTypes.filter((type) => !EVENTS[type]);
  const stray = Object.keys(filter).filter((event) => !eventTypes.includes(EVENTS.indexOf(event)));
  return [
    eventTypes.length === 0 && "Event types can't be blank",
    invalid.length > 0 && `Event types contains invalid event types: ${invalid.join(', ')}`,
    stray.length > 0 && `Filter contains filters for event types not in event_types: ${stray.join(', ')}`,
    item.type !== 'FLOW' && 'ai_catalog_item_consumer is not a flow',
  ].filter((error) => error !== false);
}
