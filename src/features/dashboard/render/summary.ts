import { count } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { damageNotice, NO_LEDGER } from '../../../core/render/table.ts';
import type { GroupDashboardReport } from '../group.ts';
import type { DashboardReport } from '../model.ts';

const SOURCES: Record<DashboardReport['openFrom'], string> = {
  gitlab: "by GitLab's list of open merge requests",
  sweep: "as of the executor's last sweep",
  ledger: 'by the ledger alone; pass the project to leave out any that were closed',
};

/** What the command prints. */
export function renderSummary(report: DashboardReport): string {
  const { index, dryRun, written, removed, tip, records, waiting, openFrom, warnings, problems } = report;
  const [wrote, dropped] = dryRun ? ['Would write', 'remove'] : ['Wrote', 'removed'];
  const stale = removed.length > 0 ? ` and ${dropped} ${count(removed.length, 'old page')}` : '';
  return [
    `${wrote} ${count(written.length, 'page')} from ${count(records, 'record')}${stale}: ${plain(index)}`,
    tip ? `Waiting for a person: ${waiting}, ${SOURCES[openFrom]}.` : NO_LEDGER,
    ...warnings.map(plain),
    ...damageNotice(problems),
  ].join('\n');
}

export function renderGroupSummary({ index, projects }: GroupDashboardReport): string[] {
  const waiting = projects.reduce((sum, report) => sum + report.waiting, 0);
  return [
    `${projects[0]?.dryRun ? 'Would write' : 'Wrote'} the pages of ${count(projects.length, 'project')}: ${index}`,
    `Waiting for a person: ${waiting}.`,
    ...projects.flatMap(({ project, warnings, problems }) =>
      [...warnings, ...problems.map(({ message }) => message)].map((line) => `${project}: ${line}`),
    ),
  ].map(plain);
}
