import * as z from 'zod';
import type { InstalledItem, InstalledTrigger, ItemContent } from '../../core/model/ai-catalog.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { GitLab } from './client.ts';
import type { ProjectRef } from './projects.ts';

export interface CatalogProject extends ProjectRef {
  path: string;
}

export const globalId = ({ id }: ProjectRef): string => `gid://gitlab/Project/${id}`;

const ITEMS = `query($path: ID!, $projectId: ProjectID!, $after: String) {
  project(fullPath: $path) {
    aiCatalogItems(itemTypes: [FLOW, AGENT], after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id name description visibility
        configurationForProject(projectId: $projectId) { id }
        latestVersion {
          ... on AiCatalogFlowVersion { definition }
          ... on AiCatalogAgentVersion { systemPrompt userPrompt tools { nodes { name } } }
        }
      }
    }
  }
}`;

const TRIGGERS = `query($path: ID!, $after: String) {
  project(fullPath: $path) {
    aiFlowTriggers(after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id eventTypes filter user { id username } aiCatalogItemConsumer { id } }
    }
  }
}`;

const WithId = z.object({ id: z.string() });
const UserId = z.string().transform((id) => Number(id.split('/').at(-1)));
const Text = z
  .string()
  .nullable()
  .transform((text) => text ?? '');
const Content = z.union([
  z.object({ definition: Text }).transform((flow): ItemContent => ({ type: 'flow', ...flow })),
  z
    .object({
      systemPrompt: Text,
      userPrompt: Text,
      tools: z.object({ nodes: z.array(z.object({ name: z.string() })) }),
    })
    .transform(
      ({ tools, ...prompts }): ItemContent => ({
        type: 'agent',
        ...prompts,
        tools: tools.nodes.map(({ name }) => name).sort(),
      }),
    ),
]);

const Item = WithId.extend({
  name: z.string(),
  description: z.string(),
  visibility: z.string(),
  configurationForProject: WithId.nullable(),
  latestVersion: Content,
});

// A project's consumer has no service account of its own, and the group's may be hidden. The trigger names it.
const Trigger = WithId.extend({
  eventTypes: z.array(z.int()),
  filter: z.unknown(),
  user: z.object({ id: UserId, username: z.string() }).nullable(),
  aiCatalogItemConsumer: WithId.nullable(),
});

/** The flows and agents that the project manages. */
export async function listCatalog(project: CatalogProject): Promise<InstalledItem[]> {
  const triggers = await allNodes(project, 'aiFlowTriggers', Trigger, TRIGGERS, {});
  const items = await allNodes(project, 'aiCatalogItems', Item, ITEMS, { projectId: globalId(project) });
  return items.map(({ id, name, description, visibility, configurationForProject: consumer, latestVersion }) => ({
    id,
    name,
    description,
    isPrivate: visibility === 'PRIVATE',
    content: latestVersion,
    consumerId: consumer?.id,
    triggers: triggers
      .filter(({ aiCatalogItemConsumer }) => consumer && aiCatalogItemConsumer?.id === consumer.id)
      .map(
        ({ id, eventTypes, filter, user }): InstalledTrigger => ({
          id,
          eventTypes,
          filter,
          account: user ?? undefined,
        }),
      ),
  }));
}

async function allNodes<T>(
  { gitlab, path }: CatalogProject,
  field: string,
  node: z.ZodType<T>,
  query: string,
  variables: Record<string, unknown>,
): Promise<T[]> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  const Page = z.object({ pageInfo, nodes: z.array(node) });
  const Answer = z.object({ project: z.record(z.string(), Page.nullable()).nullable() });
  const nodes: T[] = [];
  let after: string | null = null;
  do {
    const answer: z.infer<typeof Answer> = await gitlab.graphql(Answer, query, { ...variables, path, after });
    const page = answer.project?.[field];
    if (!page)
      throw new PermitError(
        'FORBIDDEN',
        `This token may not manage the flows of ${path}. Use a Maintainer's, and check that the Duo Agent Platform is on for the project.`,
      );
    nodes.push(...page.nodes);
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after);
  return nodes;
}

/** The id of each tool that this instance offers to agents, by name. */
export async function listTools(gitlab: GitLab): Promise<Map<string, string>> {
  const Answer = z.object({
    aiCatalogBuiltInTools: z.object({ nodes: z.array(WithId.extend({ name: z.string() })) }),
  });
  const { aiCatalogBuiltInTools } = await gitlab.graphql(Answer, '{ aiCatalogBuiltInTools { nodes { id name } } }', {});
  return new Map(aiCatalogBuiltInTools.nodes.map(({ name, id }) => [name, id]));
}

/** Each mutation, and the field that returns what it wrote. */
const MUTATIONS = {
  aiCatalogFlowCreate: 'item',
  aiCatalogFlowUpdate: 'item',
  aiCatalogAgentCreate: 'item',
  aiCatalogAgentUpdate: 'item',
  aiCatalogItemConsumerCreate: 'itemConsumer',
  aiFlowTriggerCreate: 'aiFlowTrigger',
  aiFlowTriggerUpdate: 'aiFlowTrigger',
} as const;

/** Returns the id of what was written. */
export async function mutate(gitlab: GitLab, mutation: keyof typeof MUTATIONS, input: object): Promise<string> {
  const field = MUTATIONS[mutation];
  const query = `mutation($input: A${mutation.slice(1)}Input!) { ${mutation}(input: $input) { errors ${field} { id } } }`;
  const Payload = z.object({ errors: z.array(z.string()) }).catchall(WithId.nullable());
  const payload = (await gitlab.graphql(z.record(z.string(), Payload), query, { input }))[mutation];
  const written = payload?.[field];
  if (written && payload.errors.length === 0) return written.id;
  throw new PermitError(
    'GITLAB_FAILED',
    `GitLab refused ${mutation}: ${payload?.errors.join('; ') || 'no reason given'}. Correct that and run this again.`,
  );
}
