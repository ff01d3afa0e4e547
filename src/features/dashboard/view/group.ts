import type { LevelRow } from '../../../core/model/ledger-reports.ts';
import type { DashboardView } from './index.ts';
import type { RequestRow } from './rows.ts';

/** As much of one project as the group's pages show, so that sixty ledgers are never held at once. */
export interface MemberView {
  project: string;
  rows: MemberRow[];
  levels: Pick<LevelRow, 'agent' | 'category' | 'level'>[];
  /** What keeps its levels from applying. */
  holds: ('damaged' | 'frozen' | 'incident' | 'observe')[];
}

export interface MemberRow extends RequestRow {
  project: string;
  reasons: string[];
  /** Where its claims and evidence are, within the project's own site. */
  href?: string;
}

export interface GroupView {
  group: string;
  frozen?: string;
  members: MemberView[];
  failures: { project: string; message: string }[];
  now: number;
}

export function memberViewOf(
  project: string,
  view: DashboardView,
  hrefOf: (mr: number) => string | undefined,
): MemberView {
  const { requests, agents, check, frozen, incidents, policy } = view;
  const holds = {
    damaged: check.problems.length > 0,
    frozen: frozen !== undefined,
    incident: incidents.some(({ recoveredAt }) => !recoveredAt),
    observe: policy.mode === 'observe',
  };
  return {
    project,
    rows: requests.map(({ verification, merge, unverifiedMerge, contradictions, records, ...row }) => ({
      ...row,
      project,
      href: hrefOf(row.mr),
    })),
    levels: agents.flatMap(({ tracks }) => tracks.map(({ agent, category, level }) => ({ agent, category, level }))),
    holds: (Object.keys(holds) as MemberView['holds']).filter((name) => holds[name]),
  };
}
