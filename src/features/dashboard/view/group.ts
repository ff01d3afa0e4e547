import type { LevelRow } from '../../../core/model/ledger-reports.ts';
import type { DashboardView } from './index.ts';
import type { RequestView } from './requests.ts';

/** As much of one project as the group's page shows, so that sixty ledgers are never held at once. */
export interface MemberView {
  project: string;
  waiting: (RequestView & { project: string })[];
  levels: (Pick<LevelRow, 'agent' | 'category' | 'level'> & { project: string })[];
  merges: number;
  /** What keeps its levels from applying. */
  holds: ('damaged' | 'frozen' | 'incident' | 'observe')[];
}

export interface GroupView {
  group: string;
  frozen?: string;
  members: MemberView[];
  failures: { project: string; message: string }[];
  now: number;
}

export function memberViewOf(project: string, view: DashboardView): MemberView {
  const { waiting, agents, check, frozen, incidents, policy } = view;
  const holds = {
    damaged: check.problems.length > 0,
    frozen: frozen !== undefined,
    incident: incidents.some(({ recoveredAt }) => !recoveredAt),
    observe: policy.mode === 'observe',
  };
  return {
    project,
    waiting: waiting.map((request) => ({ ...request, project })),
    levels: agents.flatMap(({ tracks }) =>
      tracks.map(({ agent, category, level }) => ({ project, agent, category, level })),
    ),
    merges: agents.reduce((sum, { merges }) => sum + merges, 0),
    holds: (Object.keys(holds) as MemberView['holds']).filter((name) => holds[name]),
  };
}
