import { clip, count, listOf, shortSha } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { columns } from '../../../core/render/table.ts';
import { painter } from '../../../core/render/terminal.ts';
import { FIX_DAYS } from '../decide/blame.ts';
import type { ReplayedChange, ReplayReport } from '../model.ts';
import { laterFixLines, tradeLines } from './outcomes.ts';
import {
  assumptionLines,
  changeName,
  largestGroups,
  obstacleCounts,
  savingLine,
  scopeLine,
  wouldMergeAlone,
} from './summary.ts';

const MAX_AGENTS = 10;
const MAX_LISTED = 10;

export function renderReplay(
  report: ReplayReport,
  options: { colour: boolean; everyChange?: boolean; page?: string },
): string {
  const paint = painter(options.colour);
  const own = report.changes.filter(({ agent }) => agent !== undefined);
  const outcomes = own.length > 0 ? report.outcomes : undefined;
  const written = options.page ? `Only ${plain(options.page)} was written,` : 'Nothing was written';
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => `  ${plain(line)}`)] : [];
  return [
    plain(scopeLine(report)),
    ...(report.changes.length > 0 ? ['', paint('bold', savingLine(report, own)), ...revertLines(own).map(plain)] : []),
    ...section(`Rewritten by a fix within ${FIX_DAYS} days`, outcomes ? laterFixLines(outcomes) : []),
    ...section('Share and risk at other values of merge.riskBudget', outcomes ? tradeLines(outcomes) : []),
    ...section('Levels at the end', levelLines(report, own)),
    ...section('Why a person was needed', obstacleLines(own)),
    ...section('What this rests on', own.length > 0 ? assumptionLines(report, own) : []),
    ...section('Not judged', capped(report.unread.map(({ change, reason }) => `${change}  ${reason}`))),
    ...section('Changes', options.everyChange ? columns(report.changes.map(changeRow)) : []),
    '',
    paint('dim', `${written} and no level was granted. To try another policy, pass --policy FILE.`),
  ].join('\n');
}

function revertLines(own: readonly ReplayedChange[]): string[] {
  const reverted = own.filter(({ revertedBy }) => revertedBy);
  const handsOff = reverted.filter(wouldMergeAlone);
  if (reverted.length === 0) return own.length > 0 ? ['No change was later reverted by a commit that names it.'] : [];
  const lines = handsOff.map(
    (change) =>
      `${changeName(change)}  ${clip(change.title, 60)} (${change.agent}), reverted by ${shortSha(change.revertedBy ?? '')}`,
  );
  const summary = `${count(reverted.length, 'change was', 'changes were')} later reverted: ${reverted.length - handsOff.length} would have gone to a person first`;
  return [
    `${summary}, and ${handsOff.length > 0 ? `${handsOff.length} would have merged hands-off:` : 'none would have merged hands-off.'}`,
    ...capped(lines).map((line) => `  ${line}`),
  ];
}

function levelLines({ levels }: ReplayReport, own: readonly ReplayedChange[]): string[] {
  const agents = largestGroups(own, ({ agent = '' }) => agent);
  const rows = agents.slice(0, MAX_AGENTS).map(([agent, changes]) => {
    const at = (level: string): string =>
      listOf(
        levels.filter((row) => row.agent === agent && row.level === level).map(({ category }) => category),
        4,
      ) || '-';
    const saved = changes.filter(wouldMergeAlone).length;
    return [clip(agent, 28), String(changes.length), String(saved), at('hands_off'), at('supervised')];
  });
  if (rows.length === 0) return [];
  const rest = agents.length - rows.length;
  return [
    ...columns([['AGENT', 'CHANGES', 'SAVED', 'HANDS_OFF IN', 'SUPERVISED IN'], ...rows]),
    ...(rest > 0 ? [`and ${rest} more with fewer changes, listed by --json`] : []),
  ];
}

function obstacleLines(own: readonly ReplayedChange[]): string[] {
  return obstacleCounts(own).flatMap(({ words, key, changes, details }, _, [most]) => {
    const width = String(most?.changes).length;
    return [
      `${String(changes).padStart(width)}  ${words}${key ? ` (${key})` : ''}`,
      ...(details ? [`${' '.repeat(width + 4)}${details}`] : []),
    ];
  });
}

function changeRow(change: ReplayedChange): string[] {
  const { agent, obstacle, revertedBy, fixedBy, title, author } = change;
  const why = [obstacle?.code, obstacle?.about].filter(Boolean).join(': ');
  const outcome = agent === undefined ? 'no agent' : wouldMergeAlone(change) ? 'hands-off' : why;
  return [
    changeName(change),
    clip(author, 20),
    `${outcome}${revertedBy ? ', reverted' : fixedBy ? `, fixed by ${shortSha(fixedBy)}` : ''}`,
    clip(title, 60),
  ];
}

function capped(lines: readonly string[]): string[] {
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`and ${rest} more, listed by --json`] : [])];
}
