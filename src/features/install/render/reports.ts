import type {
  DoctorReport,
  GroupInitReport,
  InitReport,
  SettingChange,
  SetupFinding,
} from '../../../core/model/setup.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { type Paint, painter } from '../../../core/render/terminal.ts';
import type { GroupDoctorReport } from '../group/doctor.ts';

const MARKS = {
  ok: ['green', '✓'],
  warning: ['yellow', '!'],
  problem: ['red', '✗'],
  unknown: ['yellow', '?'],
} as const;
const STATES = { done: MARKS.ok, failed: MARKS.problem, planned: ['cyan', '+'] } as const;

function findingLines({ status, message, fix }: SetupFinding, paint: Paint): string[] {
  const [colour, mark] = MARKS[status];
  return [`  ${paint(colour, mark)} ${plain(message)}`, ...(fix ? [`      ${plain(fix)}`] : [])];
}

function changeLine(change: SettingChange, all: readonly SettingChange[]): string {
  return plain(
    all.every(({ project }) => project === change.project) ? change.summary : `${change.project}: ${change.summary}`,
  );
}

function projectsOf(changes: readonly SettingChange[]): string {
  return plain([...new Set(changes.map(({ project }) => project))].join(' and '));
}

export function renderPlan(changes: readonly SettingChange[]): string {
  return [
    `This will change ${projectsOf(changes)} on GitLab:`,
    ...changes.map((change) => `  + ${changeLine(change, changes)}`),
  ].join('\n');
}

function block(paint: Paint, title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[paint('bold', title), ...lines].join('\n')] : [];
}

function outcomeBlocks({ settings, findings, next }: InitReport | GroupInitReport, paint: Paint): string[] {
  return [
    ...block(
      paint,
      `Settings of ${projectsOf(settings)}`,
      settings.flatMap((change) => {
        const [shade, mark] = STATES[change.state];
        const line = `  ${paint(shade, mark)} ${changeLine(change, settings)}${change.state === 'planned' ? ' (not done)' : ''}`;
        return change.error ? [line, `      ${plain(change.error)}`] : [line];
      }),
    ),
    ...block(
      paint,
      'Left for you',
      findings.flatMap((finding) => findingLines(finding, paint)),
    ),
    ...block(
      paint,
      'Next',
      next.map((step) => `  ${plain(step)}`),
    ),
  ];
}

export function renderGroupInit(report: GroupInitReport, colour: boolean): string {
  const paint = painter(colour);
  const { group, projects, agents, settings } = report;
  return [
    ...block(paint, `In the policy of ${plain(group)}`, [
      `  projects  ${plain(listOf(projects, 4)) || 'none'}`,
      `  agents    ${plain(agents.map(({ name }) => name).join(', ')) || 'none'}`,
    ]),
    ...outcomeBlocks(report, paint),
    ...(settings.length === 0 ? ['Nothing to change.'] : []),
  ].join('\n\n');
}

export function renderInit(report: InitReport, colour: boolean): string {
  const { dryRun, files, agents, testJobs, sensitive, settings, next } = report;
  const paint = painter(colour);
  const width = Math.max(...sensitive.map(({ category }) => category.length));
  const isCurrent = settings.length === 0 && files.every(({ change }) => change === 'unchanged');
  return [
    ...block(
      paint,
      dryRun ? 'Files, as they would be' : 'Files',
      files.map(({ path, change }) => `  ${change.padEnd(9)} ${plain(path)}`),
    ),
    ...block(paint, 'In the policy', [
      `  agents     ${plain(agents.map(({ name }) => name).join(', ')) || 'none'}`,
      `  test jobs  ${plain(listOf(testJobs, 8)) || 'none found'}`,
    ]),
    ...block(
      paint,
      'Files that always wait for a person',
      sensitive.map(({ category, paths }) => `  ${category.padEnd(width)}  ${plain(listOf(paths, 4)) || 'none'}`),
    ),
    ...outcomeBlocks(report, paint),
    ...(isCurrent && next.length === 0 ? ['Nothing to change.'] : []),
  ].join('\n\n');
}

export function renderDoctor({ project, files, findings }: DoctorReport, colour: boolean): string {
  const paint = painter(colour);
  return [
    paint(
      'bold',
      files === 'working_tree' ? 'The working tree' : `${plain(project ?? '')}, and the files of its default branch`,
    ),
    ...findings.flatMap((finding) => findingLines(finding, paint)),
    '',
    totalsLine(findings),
  ].join('\n');
}

function totalsLine(findings: readonly SetupFinding[]): string {
  const total = (status: SetupFinding['status']): number =>
    findings.filter((finding) => finding.status === status).length;
  const unknown = total('unknown') > 0 ? `, ${total('unknown')} not checked` : '';
  return `${count(total('problem'), 'problem')}, ${count(total('warning'), 'warning')}${unknown}.`;
}

/** A fault that many projects share is printed once. */
export function renderGroupDoctor({ group, findings, projects }: GroupDoctorReport, colour: boolean): string[] {
  const paint = painter(colour);
  const shared = new Map<string, { finding: SetupFinding; paths: string[] }>();
  for (const { project, findings: own } of projects)
    for (const finding of own.filter(({ status }) => status !== 'ok')) {
      const key = JSON.stringify(finding);
      shared.set(key, { finding, paths: [...(shared.get(key)?.paths ?? []), project] });
    }
  const sound = projects.filter((each) => each.findings.every(({ status }) => status === 'ok')).length;
  return [
    paint('bold', `The control project of ${plain(group)}`),
    ...findings.flatMap((finding) => findingLines(finding, paint)),
    '',
    paint('bold', `Its ${count(projects.length, 'project')}, ${sound} with nothing to mend`),
    ...[...shared.values()].flatMap(({ finding, paths }) =>
      findingLines({ ...finding, message: `${listOf(paths)}: ${finding.message}` }, paint),
    ),
    '',
    totalsLine([...findings, ...projects.flatMap((each) => each.findings)]),
  ];
}
