import { parse } from 'yaml';
import {
  CATALOG_ITEMS,
  type CatalogItemKey,
  type TriggerEvent,
  type WantedItem,
} from '../../../core/model/ai-catalog.ts';
import { PermitError } from '../../../core/model/errors.ts';
import { REPAIR_FLOW } from '../../../core/policy/repair-account.ts';
import { ChatAgent } from '../flow-lint/chat-agent.ts';
import { readPackageFile } from '../package-files.ts';
import { triggerOn } from './plan.ts';

/** GitLab names a flow's service account after it: `ai-permit-GROUP`. */
export const GATE_FLOW = 'Permit';

const FLOWS = {
  permit: {
    name: GATE_FLOW,
    description: "Verifies a merge request's claims, asks a person when one is needed, and hands off to the executor.",
    events: ['mention', 'reviewer', 'pipeline', 'ready'],
  },
  verdict: {
    name: 'Verdict',
    description: "Posts the verdicts of a merge request's pipeline in one note, unchanged.",
    events: ['mention', 'pipeline'],
  },
  repair: {
    name: REPAIR_FLOW,
    description: "Commits a model's fix for a failed upgrade or translation, or tests for faults that survived.",
    events: ['mention'],
  },
} satisfies Record<string, { name: string; description: string; events: TriggerEvent[] }>;

/** What is installed unless `--only` says otherwise. Nothing but a mention starts a repair. */
export function defaultItems(allowed?: readonly TriggerEvent[]): CatalogItemKey[] {
  return CATALOG_ITEMS.filter((key) => key !== 'repair' || (allowed?.includes('mention') ?? true));
}

/** A file under flows/, as the catalog should hold it. */
export async function shippedItem(key: CatalogItemKey, allowed?: readonly TriggerEvent[]): Promise<WantedItem> {
  const text = await readPackageFile(`flows/${key}.yml`);
  if (key === 'reporter') {
    const { name, description, system_prompt, user_prompt = '', tools } = ChatAgent.parse(parse(text));
    return {
      name,
      description,
      content: { type: 'agent', systemPrompt: system_prompt, userPrompt: user_prompt, tools: tools.toSorted() },
    };
  }
  const { name, description, events: possible } = FLOWS[key];
  const events = possible.filter((event) => allowed?.includes(event) ?? true);
  if (events.length === 0)
    throw new PermitError(
      'USAGE',
      `Nothing would start the ${key} flow. Add one of ${possible.join(', ')} to --triggers, or leave it out with --only.`,
    );
  return { name, description, content: { type: 'flow', definition: text }, trigger: triggerOn(events) };
}
