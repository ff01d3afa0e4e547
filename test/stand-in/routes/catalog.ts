import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../errors.ts';
import type { Operation } from '../server/route.ts';
import { callerRole, canSee } from '../services/access.ts';
import { builtInTools, enable, itemErrors, triggerErrors } from '../services/catalog.ts';
import { type CatalogItem, type Project, ROLES } from '../state.ts';

/** GraphQL reports these with status 200. */
const topLevel = (message: string) => new Refusal(200, { errors: [{ message }] });
const projectGid = ({ id }: Project) => `gid://gitlab/Project/${id}`;
const manages = ({ gl, caller }: Operation, project: Project) =>
  gl.switches.agentPlatform && callerRole(project, caller) >= ROLES.maintainer;

function managed(operation: Operation, where: (project: Project) => unknown) {
  const project = operation.gl.projects.find(where);
  if (project && manages(operation, project)) return project;
  throw topLevel(
    "The resource that you are attempting to access does not exist or you don't have permission to perform this action",
  );
}

function managedItem(operation: Operation, where: (item: CatalogItem) => unknown) {
  const project = managed(operation, ({ catalog }) => catalog.some(where));
  return { project, item: project.catalog.find(where)! };
}

function connection(field: string, list: (project: Project, operation: Operation) => unknown[] | null) {
  return (operation: Operation) => {
    const { gl, caller, argument } = operation;
    const project = gl.projects.find(({ path }) => path === argument('project', 'fullPath'));
    if (!project || !canSee(project, caller)) return { project: null };
    const all = list(project, operation);
    const start = Number(argument(field, 'after') ?? 0);
    const nodes = all?.slice(start, start + 100) ?? [];
    const end = start + nodes.length;
    const pageInfo = { hasNextPage: end < (all?.length ?? 0), endCursor: nodes.length > 0 ? String(end) : null };
    return { project: { [field]: all && { nodes, pageInfo } } };
  };
}

function itemEntity(item: CatalogItem, { gl }: Operation) {
  const { id, name, description, visibility, type, consumerId } = item;
  const { definition, systemPrompt, userPrompt = null, tools = [] } = item.versions.at(-1)!;
  const nodes = builtInTools(gl).filter((tool) => tools.includes(tool.id));
  const latestVersion = type === 'FLOW' ? { definition } : { systemPrompt, userPrompt, tools: { nodes } };
  const configurationForProject = consumerId ? { id: consumerId } : null;
  return { id, name, description, visibility, itemType: type, configurationForProject, latestVersion };
}

function triggerEntities({ triggers, consumerId, account }: CatalogItem) {
  const user = account && { id: `gid://gitlab/User/${account.id}`, username: account.username };
  return triggers.map((trigger) => ({ ...trigger, user, aiCatalogItemConsumer: { id: consumerId } }));
}

/** `fields` is the mutation's input, with `!` after each required field. */
function mutation(name: string, fields: string, resolve: (input: any, operation: Operation) => object) {
  const type = `A${name.slice(1)}Input`;
  const handler = (operation: Operation) => {
    if (!operation.query.includes(`: ${type}!`)) throw topLevel(`Type mismatch on variable $input (${type}!)`);
    const input = operation.argument(name, 'input');
    const known = fields.split(' ');
    const missing = known.filter((field) => field.endsWith('!') && input[field.slice(0, -1)] == null);
    const unknown = Object.keys(input).filter((key) => !known.includes(key) && !known.includes(`${key}!`));
    const wrong = [...missing, ...unknown];
    if (wrong.length > 0) throw topLevel(`Variable $input of type ${type}! was provided invalid value for ${wrong}`);
    return { [name]: { errors: [], ...resolve(input, operation) } };
  };
  return { [name]: handler };
}

function versionOf({ definition, systemPrompt, userPrompt, tools }: any, { gl }: Operation) {
  const unknown = tools?.find((id: string) => !builtInTools(gl).some((tool) => tool.id === id));
  if (unknown !== undefined) throw topLevel(`No object found for \`tools: ${JSON.stringify(unknown)}\``);
  return JSON.parse(JSON.stringify({ definition, systemPrompt, userPrompt, tools }));
}

const createItem = (type: CatalogItem['type']) => (input: any, operation: Operation) => {
  if ('public' in input === 'visibility' in input)
    throw topLevel('One and only one of [public, visibility] arguments is required.');
  const project = managed(operation, (other) => projectGid(other) === input.projectId);
  const { name, description, visibility = input.public ? 'PUBLIC' : 'PRIVATE' } = input;
  const id = `gid://gitlab/Ai::Catalog::Item/${operation.gl.nextId()}`;
  const item = { id, type, name, description, visibility, versions: [versionOf(input, operation)], triggers: [] };
  const errors = itemErrors(item);
  if (errors.length > 0) return { errors, item: null };
  project.catalog.push(item);
  return { item: { id } };
};

function updateItem(input: any, operation: Operation) {
  const { item } = managedItem(operation, ({ id }) => id === input.id);
  const { name = item.name, description = item.description, visibility = item.visibility } = input;
  const version = { ...item.versions.at(-1), ...versionOf(input, operation) };
  const versions = isDeepStrictEqual(version, item.versions.at(-1)) ? item.versions : [...item.versions, version];
  const changed = { ...item, name, description, visibility, versions };
  const errors = itemErrors(changed);
  if (errors.length === 0) Object.assign(item, changed);
  return { errors, item: { id: item.id } };
}

/** Only in the project that manages the item. */
function createConsumer({ itemId, target }: any, operation: Operation) {
  const { project, item } = managedItem(operation, ({ id }) => id === itemId);
  managed(operation, (other) => other === project && projectGid(other) === target.projectId);
  const refuse = (error: string) => ({ errors: [error], itemConsumer: null });
  if (operation.gl.users.some(({ username }) => project.path.startsWith(`${username}/`)))
    return refuse('Project must belong to a group');
  if (item.consumerId) return refuse('Agent or flow already enabled');
  enable(operation.gl, project, item);
  // The account belongs to the group's consumer.
  return { itemConsumer: { id: item.consumerId, serviceAccount: null } };
}

function createTrigger({ projectPath, aiCatalogItemConsumerId, ...settings }: any, operation: Operation) {
  const { project, item } = managedItem(operation, ({ consumerId }) => consumerId === aiCatalogItemConsumerId);
  const errors = triggerErrors(item, settings);
  if (project.path !== projectPath) errors.push('ai_catalog_item_consumer project does not match project');
  if (errors.length > 0) return { errors, aiFlowTrigger: null };
  const id = `gid://gitlab/Ai::FlowTrigger/${operation.gl.nextId()}`;
  item.triggers.push({ id, filter: {}, ...settings });
  return { aiFlowTrigger: { id } };
}

function updateTrigger(input: any, operation: Operation) {
  const isIt = ({ id }: { id: string }) => id === input.id;
  const { item } = managedItem(operation, ({ triggers }) => triggers.some(isIt));
  const trigger = item.triggers.find(isIt)!;
  const errors = triggerErrors(item, { ...trigger, ...input });
  return errors.length > 0 ? { errors, aiFlowTrigger: null } : { aiFlowTrigger: Object.assign(trigger, input) };
}

const CREATE = 'projectId! name! description! public visibility release';
const UPDATE = 'id! name description public visibility release versionBump';
const AGENT = 'userPrompt tools mcpTools mcpServers';
const TRIGGER = 'eventTypes filter aiCatalogItemConsumerId';

export const catalogHandlers = {
  aiCatalogItems: connection('aiCatalogItems', ({ catalog }, operation) =>
    operation.gl.switches.agentPlatform ? catalog.map((item) => itemEntity(item, operation)) : [],
  ),
  aiFlowTriggers: connection('aiFlowTriggers', (project, operation) =>
    manages(operation, project) ? project.catalog.flatMap(triggerEntities) : null,
  ),
  aiCatalogBuiltInTools: ({ gl }: Operation) => ({ aiCatalogBuiltInTools: { nodes: builtInTools(gl) } }),
  ...mutation('aiCatalogFlowCreate', `${CREATE} definition`, createItem('FLOW')),
  ...mutation('aiCatalogFlowUpdate', `${UPDATE} definition`, updateItem),
  ...mutation('aiCatalogAgentCreate', `${CREATE} systemPrompt! ${AGENT}`, createItem('AGENT')),
  ...mutation('aiCatalogAgentUpdate', `${UPDATE} systemPrompt ${AGENT}`, updateItem),
  ...mutation('aiCatalogItemConsumerCreate', 'itemId! target!', createConsumer),
  ...mutation('aiFlowTriggerCreate', `projectPath! description! ${TRIGGER}`, createTrigger),
  ...mutation('aiFlowTriggerUpdate', `id! description ${TRIGGER}`, updateTrigger),
};
