import { foldLedger, levelTable, standingOf } from '../../../core/ledger/levels.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { LedgerCheck, OpenRequests } from '../model.ts';
import { type AgentView, agentsOf } from './agents.ts';
import { type DeploymentView, type IncidentView, productionOf } from './production.ts';
import { reasonsToday } from './reasons.ts';
import { type RequestView, requestsOf } from './requests.ts';
import { longestWaitFirst } from './rows.ts';

export interface DashboardFacts {
  /** Unset offline. */
  project?: { path: string; url: string };
  policy: Policy;
  tip?: string;
  records: readonly LedgerRecord[];
  check: LedgerCheck;
  open: OpenRequests;
  now: number;
}

export interface DashboardView extends DashboardFacts {
  agents: AgentView[];
  frozen?: string;
  /** The most recently active first. */
  requests: RequestView[];
  /** Those that only a person can move on, the longest wait first. */
  waiting: RequestView[];
  /** The seq of each record that a pardon or a green retry withdrew. */
  withdrawn: ReadonlySet<number>;
  deployments: DeploymentView[];
  incidents: IncidentView[];
  repairs: LedgerRecord<'repair'>[];
}

export function viewOf(facts: DashboardFacts): DashboardView {
  const { records, policy, open } = facts;
  const folded = foldLedger(records);
  const standing = standingOf(records, folded);
  const { rows } = levelTable(records, policy, folded);
  const withdrawn = withdrawnOf(records, folded.counted);
  const requests = requestsOf(records, {
    withdrawn,
    open,
    isObserving: policy.mode === 'observe',
    reasonsOf: (verification) => reasonsToday(verification, policy, standing),
  });
  return {
    ...facts,
    ...productionOf(folded.counted),
    agents: agentsOf(rows, records, policy, standing, requests),
    frozen: standing.frozen,
    project: facts.project ?? projectOf(requests),
    requests,
    waiting: longestWaitFirst(requests),
    withdrawn,
    repairs: ofType(records, 'repair'),
  };
}

function withdrawnOf(records: readonly LedgerRecord[], counted: readonly LedgerRecord[]): Set<number> {
  const withdrawn = new Set<number>();
  for (const [index, record] of records.entries())
    if (counted[index - withdrawn.size] !== record) withdrawn.add(record.seq);
  return withdrawn;
}

/** Records know the project by id only, but a merge request's address holds its path. */
function projectOf(requests: readonly RequestView[]): DashboardView['project'] {
  const [, url, path] = /^(https?:\/\/[^/]+\/(.+))\/-\/merge_requests\/\d+$/.exec(requests[0]?.url ?? '') ?? [];
  return url && path ? { path, url } : undefined;
}
