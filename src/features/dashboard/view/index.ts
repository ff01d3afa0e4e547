import { inForce } from '../../../core/ledger/fold.ts';
import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { LedgerCheck, OpenRequests } from '../model.ts';
import { type AgentsView, agentsOf } from './agents.ts';
import { type DeploymentView, type IncidentView, productionOf } from './production.ts';
import { type RequestState, type RequestView, requestsOf } from './requests.ts';
import { type Totals, totalsOf } from './totals.ts';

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

export interface DashboardView extends DashboardFacts, AgentsView {
  /** The most recently active first. */
  requests: RequestView[];
  /** Those that only a person can move on, the longest wait first. */
  waiting: RequestView[];
  /** Those that wait for their agent, a pipeline or the executor. */
  underWay: RequestView[];
  /** The seq of each record that a pardon or a green retry withdrew. */
  withdrawn: ReadonlySet<number>;
  totals: Totals;
  deployments: DeploymentView[];
  incidents: IncidentView[];
  repairs: LedgerRecord<'repair'>[];
}

const OPEN: readonly RequestState[] = ['needs_approval', 'ready', 'blocked', 'wait', 'pushed'];

export function viewOf(facts: DashboardFacts): DashboardView {
  const { records, policy, open } = facts;
  const counted = inForce(records);
  const withdrawn = withdrawnOf(records, counted);
  const requests = requestsOf(records, withdrawn, open);
  const unfinished = requests.filter(({ state }) => OPEN.includes(state));
  const needsPerson = ({ state }: RequestView): boolean =>
    state === 'needs_approval' || (state === 'ready' && policy.mode === 'observe');
  return {
    ...facts,
    ...agentsOf(records, policy, requests),
    ...productionOf(counted),
    project: facts.project ?? projectOf(requests),
    requests,
    waiting: unfinished.filter(needsPerson).sort((one, other) => Date.parse(one.since) - Date.parse(other.since)),
    underWay: unfinished.filter((request) => !needsPerson(request)),
    withdrawn,
    totals: totalsOf(requests),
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
