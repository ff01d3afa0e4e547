import { stripVTControlCharacters } from 'node:util';
import type { FaultTable } from '../../core/syntax/fault-table.ts';
import { type CommandRun, couldNotStart } from '../running/shell.ts';
import type { Workspace } from '../running/workspace.ts';

/** ESLint, XO, Standard, Ruff, mypy and RuboCop, where the command runs one before the tests. */
const LINTER = /✖ \d+ problems? \([1-9]|^ *\d+ errors?$|^standard: Use|^Found \d+ errors?\b|\d offenses? detected/;

export function outputOf(workspace: Workspace): string {
  return stripVTControlCharacters(`${workspace.stdout()}\n${workspace.stderr()}`).replaceAll('\r', '');
}

export interface Failure {
  run: CommandRun;
  output: string;
  /** What the passing run printed, which is no sign of anything. */
  usual: string;
  tables: readonly FaultTable[];
  /** The files that differ from the passing run's. */
  files: readonly string[];
  /** The checkout. */
  dir: string;
}

/** Whether a run failed before any test could judge the code: in the compiler, a linter or an import. */
export function failedBeforeTests({ run, output, usual, tables, files, dir }: Failure): boolean {
  if (couldNotStart(run)) return true;
  const known = new Set(usual.split('\n'));
  const news = output.split('\n').flatMap((line) => (known.has(line) ? [] : line.slice(0, 1000)));
  const failsOnLoad = (frame: RegExp): boolean =>
    [...output.replace(/^(.{1000}).+/gm, '$1').matchAll(new RegExp(frame, 'gm'))].some(([, path = '']) =>
      // Within the checkout the whole path must match, or test/cart.js would be taken for cart.js.
      files.some((file) => `/${path}`.endsWith(path.includes(dir) ? `${dir}/${file}` : `/${file}`)),
    );
  return tables.some(
    ({ didNotBuild, loading, compiled }) =>
      news.some((line) => didNotBuild.test(line) || LINTER.test(line)) ||
      (loading && failsOnLoad(loading)) ||
      (compiled && output.trim() === ''),
  );
}
