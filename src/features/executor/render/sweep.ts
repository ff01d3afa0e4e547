import { clip, count } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { DECISION_COLOURS, type Paint, painter } from '../../../core/render/terminal.ts';
import type { Action, SweepReport, Visited } from '../model.ts';

export function renderSweep(report: SweepReport, colour: boolean): string {
  const { project, mode, dryRun, open, visited, actions, warnings, failures } = report;
  const paint = painter(colour);
  const merges = actions.filter(({ action }) => action === 'merge').length;
  const summary = `${project}: ${open} open, ${visited.length} visited, ${merges} ${dryRun ? 'to merge (dry run)' : 'merged'}${mode === 'observe' ? ', observe mode' : ''}`;
  const records = actions.filter(({ action }) => action === 'record').length;
  return [
    ...visited.toSorted((a, b) => a.iid - b.iid).flatMap((one) => visitLines(one, paint)),
    ...(dryRun ? actions.map((action) => paint('dim', `would ${plain(describe(action))}`)) : []),
    ...warnings.map((warning) => paint('yellow', plain(warning))),
    ...failures.map(({ mr, message }) => paint('red', `Failed${mr ? ` on !${mr}` : ''}: ${plain(message)}`)),
    paint('bold', `${summary}${records > 0 && !dryRun ? `, ${count(records, 'record')} written` : ''}`),
  ].join('\n');
}

function visitLines({ iid, title, decision, reasons, merged, held }: Visited, paint: Paint): string[] {
  const word = paint(merged ? 'green' : DECISION_COLOURS[decision], (merged ? 'merged' : decision).padEnd(14));
  const why = [...reasons.map(({ message }) => message), ...(held ? [`not merged: ${held}`] : [])];
  return [
    `${word} !${iid} ${plain(clip(title, 80))}`,
    ...why.map((line) => paint('dim', `${' '.repeat(15)}${plain(line)}`)),
  ];
}

function describe(action: Action): string {
  if (action.action === 'delete_branch') return `delete ${action.branch}: ${action.why}`;
  if (action.action === 'record') return `record ${action.type}${action.mr ? ` of !${action.mr}` : ''}`;
  if (action.action === 'retry') return `retry ${action.job}, which failed after !${action.mr}`;
  const verbs = {
    note: 'write the note on',
    mark_ready: 'mark ready',
    merge: 'merge',
    open_revert: 'ask to revert',
    rebase: 'rebase',
    join_train: 'add to the merge train',
    leave_train: 'take off the merge train',
  };
  return `${verbs[action.action]} !${action.mr}`;
}
