import { isDeepStrictEqual } from 'node:util';
import {
  type CatalogStep,
  type InstalledItem,
  type ItemPlan,
  TRIGGER_EVENTS,
  type TriggerEvent,
  type TriggerSettings,
  type WantedItem,
} from '../../../core/model/ai-catalog.ts';
import { PermitError } from '../../../core/model/errors.ts';

/** Unfiltered, a pipeline trigger starts a session on every change of state. */
const FINISHED = {
  match: 'all',
  rules: [{ field: 'object_attributes.status', operator: 'in', value: ['success', 'failed'] }],
};

export function triggerOn(events: readonly TriggerEvent[]): TriggerSettings {
  return {
    eventTypes: [...new Set(events.map((event) => TRIGGER_EVENTS[event]))].toSorted(),
    filter: events.includes('pipeline') ? { pipeline_hooks: FINISHED } : {},
  };
}

/** What is left to do, so a run that was cut short is finished by the next. */
export function planItem(wanted: WantedItem, catalog: readonly InstalledItem[]): ItemPlan {
  const [installed, twin] = catalog.filter(
    ({ name, content }) => name === wanted.name && content.type === wanted.content.type,
  );
  if (twin)
    throw new PermitError(
      'GITLAB_FAILED',
      `The project has two ${wanted.content.type}s named ${wanted.name}. Rename or delete one in the AI Catalog.`,
    );
  const steps: CatalogStep[] = [];
  if (!installed) steps.push('create');
  else if (!isCurrent(installed, wanted)) steps.push('update');
  if (!installed?.consumerId) steps.push('enable');
  if (wanted.trigger && needsTrigger(installed?.triggers ?? [], wanted.trigger)) steps.push('set_triggers');
  return { wanted, installed, steps };
}

function isCurrent({ isPrivate, description, content }: InstalledItem, wanted: WantedItem): boolean {
  return isPrivate && description === wanted.description && isDeepStrictEqual(content, wanted.content);
}

/** We make one trigger per flow. Several are a person's arrangement, and stay. */
function needsTrigger([first, second]: readonly TriggerSettings[], wanted: TriggerSettings): boolean {
  if (!first || second) return !first;
  return !isDeepStrictEqual({ eventTypes: first.eventTypes.toSorted(), filter: first.filter ?? {} }, wanted);
}
