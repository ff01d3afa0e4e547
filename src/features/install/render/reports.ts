import type { DoctorReport, InitReport, SettingChange, SetupFinding } from '../../../core/model/setup.ts';
import { count, listOf } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { type Paint, painter } from '../../../core/render/terminal.ts';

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

export function renderInit(report: InitReport, colour: boolean): string {
  const { dryRun, files, agents, testJobs, sensitive, settings, findings, next } = report;
  const paint = painter(colour);
  const block = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[paint('bold', title), ...lines].join('\n')] : [];
  const width = Math.max(...sensitive.map(({ category }) => category.length));
  const isCurrent = settings.length === 0 && files.every(({ change }) => change === 'unchanged');
  return [
    ...block(
      dryRun ? 'Files, as they would be' : 'Files',
      files.map(({ path, change }) => `  ${change.padEnd(9)} ${plain(path)}`),
    ),
    ...block('In the policy', [
      `  agents     ${plain(agents.map(({ name }) => name).join(', ')) || 'none'}`,
      `  test jobs  ${plain(listOf(testJobs, 8)) || 'none found'}`,
    ]),
    ...block(
      'Files that always wait for a person',
      sensitive.map(({ category, paths }) => `  ${category.padEnd(width)}  ${plain(listOf(paths, 4)) || 'none'}`),
    ),
    ...block(
      `Settings of ${projectsOf(settings)}`,
      settings.flatMap((change) => {
        const [shade, mark] = STATES[change.state];
        const line = `  ${paint(shade, mark)} ${changeLine(change, settings)}${change.state === 'planned' ? ' (not done)' : ''}`;
        return change.error ? [line, `      ${plain(change.error)}`] : [line];
      }),
    ),
    ...block(
      'Left for you',
      findings.flatMap((finding) => findingLines(finding, paint)),
    ),
    ...block(
      'Next',
      next.map((step) => `  ${plain(step)}`),
    ),
    ...(isCurrent && next.length === 0 ? ['Nothing to change.'] : []),
  ].join('\n\n');
}

export function renderDoctor({ project, files, findings }: DoctorReport, colour: boolean): string {
  const paint = painter(colour);
  const total = (status: SetupFinding['status']): number =>
    findings.filter((finding) => finding.status === status).length;
  const unknown = total('unknown') > 0 ? `, ${total('unknown')} not checked` : '';
  return [
    paint(
      'bold',
      files === 'working_tree' ? 'The working tree' : `${plain(project ?? '')}, and the files of its default branch`,
    ),
    ...findings.flatMap((finding) => findingLines(finding, paint)),
    '',
    `${count(total('problem'), 'problem')}, ${count(total('warning'), 'warning')}${unknown}.`,
  ].join('\n');
}
