import { type Operation, Reply, route } from '../server/route.ts';
import { canSee } from '../services/access.ts';
import { catalogHandlers } from './catalog.ts';

function duoWorkflowLinks({ gl, caller, argument }: Operation) {
  const project = gl.projects.find(({ path }) => path === argument('project', 'fullPath'));
  if (!project || !canSee(project, caller)) return { project: null };
  const mr = project.mergeRequests.find(({ iid }) => String(iid) === argument('mergeRequest', 'iid'));
  return { project: { mergeRequest: mr ? { duoWorkflowLinks: { nodes: mr.duoWorkflowLinks } } : null } };
}

/** No schema is checked: the first handler whose field the query names gives the whole of `data`. */
export const GRAPHQL_HANDLERS: Record<string, (operation: Operation) => unknown> = {
  ...catalogHandlers,
  duoWorkflowLinks,
};

export const graphqlRoutes = [
  route('POST /graphql', 'flow anon', async (request) => {
    const { query = '', variables = {} } = request.params;
    const argument = (field: string, name: string) => {
      const [, variable, literal] =
        new RegExp(`\\b${field}\\s*\\([^)]*?\\b${name}\\s*:\\s*(?:\\$(\\w+)|"([^"]*)")`).exec(query) ?? [];
      return variable ? variables[variable] : literal;
    };
    const handler = Object.entries(GRAPHQL_HANDLERS).find(([field]) => new RegExp(`\\b${field}\\b`).test(query))?.[1];
    if (!handler) return new Reply(200, { errors: [{ message: "Field doesn't exist on type 'Query'" }] });
    return new Reply(200, { data: await handler({ ...request, query, argument }) });
  }),
];
