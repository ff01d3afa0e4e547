import type { ItemPlan, WantedItem } from '../../../core/model/ai-catalog.ts';
import { type CatalogProject, globalId, mutate } from '../../../io/gitlab/ai-catalog.ts';

export async function applyItem(
  project: CatalogProject,
  { wanted, installed, steps }: ItemPlan,
  toolIds: ReadonlyMap<string, string>,
): Promise<void> {
  const { gitlab } = project;
  const projectId = globalId(project);
  const kind = wanted.content.type === 'flow' ? 'aiCatalogFlow' : 'aiCatalogAgent';
  const fields = itemFields(wanted, toolIds);

  const itemId = installed?.id ?? (await mutate(gitlab, `${kind}Create`, { projectId, ...fields }));
  if (steps.includes('update')) await mutate(gitlab, `${kind}Update`, { id: itemId, ...fields });
  const consumerId =
    installed?.consumerId ?? (await mutate(gitlab, 'aiCatalogItemConsumerCreate', { itemId, target: { projectId } }));
  if (!steps.includes('set_triggers')) return;

  const [trigger] = installed?.triggers ?? [];
  if (trigger) await mutate(gitlab, 'aiFlowTriggerUpdate', { id: trigger.id, ...wanted.trigger });
  else
    await mutate(gitlab, 'aiFlowTriggerCreate', {
      projectPath: project.path,
      description: wanted.name,
      aiCatalogItemConsumerId: consumerId,
      ...wanted.trigger,
    });
}

function itemFields({ name, description, content }: WantedItem, toolIds: ReadonlyMap<string, string>): object {
  // Private, because every project that enables a flow can act as its service account.
  const fields = { name, description, visibility: 'PRIVATE', release: true };
  if (content.type === 'flow') return { ...fields, definition: content.definition };
  const { systemPrompt, userPrompt, tools } = content;
  return { ...fields, systemPrompt, userPrompt, tools: tools.map((tool) => toolIds.get(tool)) };
}
