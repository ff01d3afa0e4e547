import { Option } from '@commander-js/extra-typings';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { plain } from '../../core/render/plain.ts';
import { print, printJson } from './output.ts';

export function groupOption(
  does = 'for every project of this group, or for the one that is named',
): Option<'--group <path>'> {
  return new Option('--group <path>', does);
}

interface GroupReport {
  frozen?: string;
  failures: { project: string; message: string }[];
}

/** A project that failed ends the text, and sets the exit code. */
export function printForGroup<T extends GroupReport>(report: T, render: (report: T) => string[], json?: boolean): void {
  const notes = [
    ...(report.frozen ? [`The group is frozen, so nothing merges: ${report.frozen}.`] : []),
    ...report.failures.map(({ project, message }) => `Failed on ${project}: ${message}`),
  ];
  if (json) printJson(report);
  else print([...render(report), ...(notes.length > 0 ? ['', ...notes.map(plain)] : [])].join('\n'));
  if (report.failures.length > 0) process.exitCode = ExitCode.broken;
}
