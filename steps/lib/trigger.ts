import * as z from 'zod';
import { readJsonAs } from '../../src/core/formats/json.ts';
import type { Trigger } from './model.ts';

export interface TriggerVariables {
  goal: string;
  /** A JSON list of categories, each with its content as a JSON string. */
  context: string;
  projectUrl: string;
}

const Categories = z.array(z.object({ Category: z.string(), Content: z.unknown() }));
const Text = z.string().catch('');
const Fields = z.record(z.string(), Text);
const PipelineHook = z.object({
  object_kind: z.literal('pipeline'),
  merge_request: z.object({ url: Text }).nullish(),
});

const ADDRESSING = ['mention', 'assign', 'assign_reviewer'];
/** With these, a bare number may be an issue's. */
const AMBIGUOUS = ['assign', 'work_item'];

export function readTrigger({ goal, context, projectUrl }: TriggerVariables): Trigger {
  const categories = readJsonAs(Categories, context) ?? [];
  const fieldsOf = (name: string): Partial<Record<string, string>> => {
    const content = categories.findLast(({ Category }) => Category === name)?.Content;
    return (typeof content === 'string' && readJsonAs(Fields, content)) || {};
  };
  const standard = fieldsOf('agent_platform_standard_context');
  const resource = fieldsOf('agent_platform_resource_context');
  const hook = readJsonAs(PipelineHook, goal);
  const event = fieldsOf('agent_platform_trigger_context').event_type || (hook ? 'pipeline_hooks' : 'mention');

  const named =
    resource.merge_request_web_url ||
    resource.merge_request_id ||
    fieldsOf('merge_request').url ||
    (hook ? hook.merge_request?.url : namedByGoal(goal.trim(), event));
  const isElsewhere = ['work_item', 'vulnerability'].includes(resource.resource_type ?? '');
  return {
    iid: isElsewhere ? undefined : iidIn(named ?? '', projectUrl),
    addressed: ADDRESSING.includes(event),
    byPipeline: event === 'pipeline_hooks',
    ownerId: positive(standard.session_owner_id),
    account: standard.service_account_name || undefined,
    sessionUrl: standard.session_url || undefined,
  };
}

/** People write the start of a goal, and GitLab its end, so only the end is read. */
function namedByGoal(goal: string, event: string): string | undefined {
  const bare = AMBIGUOUS.includes(event) ? undefined : /^(?:<trigger_instructions>.*\n)?!?(\d+)$/s.exec(goal);
  const found =
    /\nContext: \{MergeRequest IID: (\d+)\}$/.exec(goal) ??
    /(?:^|\n)Context:\nMergeRequest: (\S+)(?:\nAction: .*)?$/.exec(goal) ??
    /^(https?:\/\/\S+)$/.exec(goal) ??
    bare;
  return found?.[1];
}

/** The merge request of a fork's pipeline belongs to another project, and its number means nothing in this one. */
function iidIn(named: string, projectUrl: string): number | undefined {
  const prefix = `${projectUrl}/-/merge_requests/`;
  return positive(named.startsWith(prefix) ? named.slice(prefix.length) : named);
}

function positive(digits = ''): number | undefined {
  return /^[1-9]\d{0,14}$/.test(digits) ? Number(digits) : undefined;
}
