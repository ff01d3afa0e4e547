export type FlowEvent = 'mention' | 'assign' | 'assign_reviewer' | 'merge_request_ready' | 'pipeline_hooks';

/** GitLab's releases differ in how they say what a session is about. */
export interface Dialect {
  /** 19.5 sends the resource context; 19.3 does not. Default true. */
  resourceContext?: boolean;
  /** `typed` names a URL; `instructed` also has the trigger's instructions before it. Default `bare`. */
  goal?: 'bare' | 'typed' | 'instructed';
}

export interface Occasion extends Dialect {
  event: FlowEvent;
  owner: { id: number; username: string };
  account: string;
  sessionUrl: string;
  /** What the event is about. A pipeline need have nothing. */
  on?: { kind: 'merge_request' | 'issue'; iid: number; url: string; sha?: string; branch?: string };
  pipeline?: { id: number; url: string; sha: string };
  /** The comment that mentions the flow. */
  comment?: string;
}

export function goalOf({ event, owner, on, pipeline, goal = 'bare', comment }: Occasion) {
  const type = on?.kind === 'issue' ? 'Issue' : 'MergeRequest';
  if (event === 'mention') {
    const thread = `<!-- The thread, oldest first -->\n<message id="1" author="@${owner.username}">\n${comment}\n</message>`;
    return `Input: ${thread}\nContext: {${type} IID: ${on!.iid}}`;
  }
  if (event === 'pipeline_hooks') {
    const attributes = { id: pipeline?.id, sha: pipeline?.sha, status: 'success' };
    const merge_request = on ? { iid: on.iid, url: on.url } : null;
    return JSON.stringify({ object_kind: 'pipeline', object_attributes: attributes, merge_request });
  }
  if (goal === 'bare') return String(on!.iid);
  const instructions = goal === 'instructed' ? '<trigger_instructions>\nSee 99\n</trigger_instructions>\n\n' : '';
  return `${instructions}Context:\n${type}: ${on!.url}${event === 'merge_request_ready' ? '\nAction: ready' : ''}`;
}

export function contextOf(occasion: Occasion) {
  const { event, owner, account, sessionUrl, on, pipeline, comment, resourceContext = true } = occasion;
  const [request, issue] = on?.kind === 'issue' ? [undefined, on] : [on, undefined];
  const byPipeline = event === 'pipeline_hooks';
  const categories = {
    agent_platform_standard_context: {
      session_owner_id: String(owner.id),
      service_account_name: account,
      primary_branch: request?.branch ?? 'main',
      workload_branch: 'refs/workloads/1',
      session_url: sessionUrl,
    },
    agent_platform_trigger_context: {
      event_type: event,
      triggering_conversation: event === 'mention' ? comment : undefined,
    },
    agent_platform_resource_context: resourceContext && {
      resource_type: byPipeline ? 'pipeline' : issue ? 'work_item' : 'merge_request',
      resource_web_url: (byPipeline ? pipeline?.url : on?.url) ?? '',
      merge_request_id: String(request?.iid ?? ''),
      merge_request_diff_sha: request?.sha ?? '',
      merge_request_web_url: request?.url ?? '',
      pipeline_id: pipeline ? `gid://gitlab/Ci::Pipeline/${pipeline.id}` : '',
      pipeline_web_url: pipeline?.url ?? '',
      work_item_id: String(issue?.iid ?? ''),
      work_item_web_url: issue?.url ?? '',
    },
    pipeline: byPipeline && { source_branch: request?.branch ?? 'main', source: 'push' },
    merge_request: byPipeline && { url: request?.url ?? '' },
  };
  const sent = Object.entries(categories).filter(([, content]) => content);
  return JSON.stringify(sent.map(([Category, content]) => ({ Category, Content: JSON.stringify(content) })));
}
