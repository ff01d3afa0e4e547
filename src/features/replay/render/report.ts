import { clip, count, listOf, shortSha } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { columns } from '../../../core/render/table.ts';
import { painter } from '../../../core/render/terminal.ts';
import { FIX_DAYS } from '../decide/blame.ts';
import type { EvidenceState, ReplayedChange, ReplayReport } from '../model.ts';
import { laterFixLines, tradeLines } from './outcomes.ts';

const MAX_AGENTS = 10;
const MAX_LISTED = 10;

export function renderReplay(report: ReplayReport, options: { colour: boolean; everyChange?: boolean }): string {
  const paint = painter(options.colour);
  const own = report.changes.filter(({ agent }) => agent !== undefined);
  const outcomes = own.length > 0 ? report.outcomes : undefined;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', paint('bold', title), ...lines.map((line) => `  ${plain(line)}`)] : [];
  return [
    plain(scope(report)),
    ...(report.changes.length > 0 ? ['', paint('bold', headline(report, own)), ...revertLines(own).map(plain)] : []),
    ...section(`Rewritten by a fix within ${FIX_DAYS} days`, outcomes ? laterFixLines(outcomes) : []),
    ...section('Share and risk at other values of merge.riskBudget', outcomes ? tradeLines(outcomes) : []),
    ...section('Levels at the end', levelLines(report, own)),
    ...section('Why a person was needed', obstacleLines(own)),
    ...section('What this rests on', own.length > 0 ? assumptions(report, own) : []),
    ...section('Not judged', capped(report.unread.map(({ change, reason }) => `${change}  ${reason}`))),
    ...section('Changes', options.everyChange ? columns(report.changes.map(changeRow)) : []),
    '',
    paint('dim', 'Nothing was written and no level was granted. To try another policy, pass --policy FILE.'),
  ].join('\n');
}

function scope({ source, policy, changes }: ReplayReport): string {
  const what = count(changes.length, source.kind === 'commits' ? 'commit' : 'merged merge request');
  const days = changes.map(({ mergedAt }) => mergedAt.slice(0, 10)).sort();
  const period = days.length > 0 ? ` (${days[0]} to ${days.at(-1)})` : '';
  return `Replayed ${what} of ${source.name}${period} under ${policy ?? 'the built-in policy'}.`;
}

function headline({ approvalsSaved: saved, agents }: ReplayReport, own: readonly ReplayedChange[]): string {
  if (own.length === 0) return "None is the work of the policy's agents. Check their accounts, or pass --all-authors.";
  const bound = saved > 0 && own.some(({ assumed }) => assumed.length > 0) ? 'Up to ' : '';
  const whose = agents === 'policy' ? ' by agents' : '';
  const share = Math.floor((100 * saved) / own.length);
  return `${bound}${saved} of ${count(own.length, 'change')}${whose} (${share}%) would have merged with no approval.`;
}

function revertLines(own: readonly ReplayedChange[]): string[] {
  const reverted = own.filter(({ revertedBy }) => revertedBy);
  const handsOff = reverted.filter(isHandsOff);
  if (reverted.length === 0) return own.length > 0 ? ['No change was later reverted by a commit that names it.'] : [];
  const lines = handsOff.map(
    (change) =>
      `${nameOf(change)}  ${clip(change.title, 60)} (${change.agent}), reverted by ${shortSha(change.revertedBy ?? '')}`,
  );
  const summary = `${count(reverted.length, 'change was', 'changes were')} later reverted: ${reverted.length - handsOff.length} would have gone to a person first`;
  return [
    `${summary}, and ${handsOff.length > 0 ? `${handsOff.length} would have merged hands-off:` : 'none would have merged hands-off.'}`,
    ...capped(lines).map((line) => `  ${line}`),
  ];
}

function levelLines({ levels }: ReplayReport, own: readonly ReplayedChange[]): string[] {
  const agents = groups(own, ({ agent = '' }) => agent);
  const rows = agents.slice(0, MAX_AGENTS).map(([agent, changes]) => {
    const at = (level: string): string =>
      listOf(
        levels.filter((row) => row.agent === agent && row.level === level).map(({ category }) => category),
        4,
      ) || '-';
    const saved = changes.filter(isHandsOff).length;
    return [clip(agent, 28), String(changes.length), String(saved), at('hands_off'), at('supervised')];
  });
  if (rows.length === 0) return [];
  const rest = agents.length - rows.length;
  return [
    ...columns([['AGENT', 'CHANGES', 'SAVED', 'HANDS_OFF IN', 'SUPERVISED IN'], ...rows]),
    ...(rest > 0 ? [`and ${rest} more with fewer changes, listed by --json`] : []),
  ];
}

/** In words, and the policy's key that bears on it. */
const OBSTACLES: Record<string, [string, string?]> = {
  level: ['the level was not earned yet', 'promotion.cleanMerges'],
  ceiling: ['the ceiling is below hands_off', 'categories.NAME.ceiling'],
  guard: ['a guard fired'],
  contradicted: ['a claim was contradicted'],
  pipeline_failed: ['the pipeline had failed'],
  pipeline_overdue: ['no finished pipeline'],
  required_claim: ['a required claim was not verified', 'categories.NAME.requires'],
  nothing_verified: ['nothing could be verified'],
  second_pusher: ['someone else worked on it too'],
  scan_unread: ["a scanner's report could not be read"],
  over_budget: ['larger than the risk budget', 'merge.riskBudget'],
  changed_expectation: ['it changed what an existing test expects'],
  sensitive_files: ['it touched security or money'],
  untested: ['tests were not shown to exercise it'],
  beyond_record: ["larger than the agent's record covers"],
  major_update: ['a major update'],
  unranked_update: ['an update that is neither a patch nor a minor one'],
  new_package: ['a new package'],
  beyond_update: ['a dependency file changed more than versions'],
  too_large: ['too many changed lines', 'merge.maxLines'],
  behind_target: ['the target had changed under it', 'merge.upToDate'],
  opaque_change: ['a binary file, link or submodule'],
};

function obstacleLines(own: readonly ReplayedChange[]): string[] {
  const obstacles = own.flatMap(({ obstacle }) => obstacle ?? []);
  return groups(obstacles, ({ code }) => code).flatMap(([code, found], _, all) => {
    const [words = code.replaceAll('_', ' '), key] = OBSTACLES[code] ?? [];
    const width = String(all[0]?.[1].length).length;
    const details = groups(found, ({ about = '' }) => about).flatMap(([about, { length }]) =>
      about ? [`${about} ${length}`] : [],
    );
    return [
      `${String(found.length).padStart(width)}  ${words}${key ? ` (${key})` : ''}`,
      ...(details.length > 0 ? [`${' '.repeat(width + 4)}${listOf(details, 6)}`] : []),
    ];
  });
}

const EVIDENCE: Record<EvidenceState, string> = {
  present: 'still there',
  expired: 'expired',
  unreadable: 'unreadable or closed to this token',
  missing: 'never made',
  unneeded: 'not needed',
};

function assumptions(
  { source, agents, evidence, changes, outcomes, approvalsSaved, spotChecks }: ReplayReport,
  own: readonly ReplayedChange[],
): string[] {
  const isLocal = source.kind === 'commits';
  const assumed = own.filter((change) => change.assumed.length > 0);
  const claims = listOf([...new Set(assumed.flatMap((change) => change.assumed))]);
  const unwritten = own.filter((change) => !change.claims.some(({ written }) => written)).length;
  const unattested = own.filter(({ pusherAssumed }) => pusherAssumed).length;
  const states = Object.entries(EVIDENCE).flatMap(([state, words]) => {
    const found = evidence[state as EvidenceState];
    return found > 0 || state === 'expired' ? [`${found} ${words}`] : [];
  });
  const lacking = isLocal ? evidence.missing : evidence.expired;
  return [
    agents === 'authors' && 'Each author was treated as an agent. List your agents in the policy to count only theirs.',
    own.length < changes.length && `Left out as no agent's work: ${count(changes.length - own.length, 'change')}.`,
    isLocal
      ? `A repository holds no CI results; ${count(evidence.missing, 'change')} needed them. Replay the GitLab project to use real ones.`
      : `CI evidence: ${states.join(', ')}.`,
    assumed.length > 0 &&
      `Assumed, not checked: ${claims} in ${count(assumed.length, 'change')}, ${assumed.filter(isHandsOff).length} of them hands-off. --no-assume-ci gives the floor.`,
    assumed.some(({ code }) => code) && 'Those changes were also taken to be covered by tests, line for line.',
    assumed.length === 0 &&
      lacking > 0 &&
      'Without its evidence a change earned nothing, so the figure is a floor. --assume-ci gives the upper bound.',
    unwritten > 0 && `The policy's required claims stood in for the ${count(unwritten, 'change')} with none written.`,
    isLocal
      ? 'Commit authors stood in for who pushed, and each change was taken to be up to date.'
      : unattested > 0 && `GitLab does not tell who pushed ${count(unattested, 'change')}; the author stood in.`,
    approvalsSaved * spotChecks > 0 &&
      `No spot check was drawn. ${Number((100 * spotChecks).toFixed(1))}% of the hands-off changes would go to a person after all (merge.spotChecks).`,
    own.some((change) => isHandsOff(change) && change.updates) &&
      'Each dependency update was taken to have waited out merge.updateDelay.',
    'No test was run, and no verifier that has to run the project.',
    'All of these were merged once, so work that review stopped is not seen.',
    outcomes
      ? 'A fix is known by its title and laid on the lines that it rewrote. That favours small changes, and misses faults that nobody fixed.'
      : 'Faults fixed without a revert were not looked for.',
  ].filter((line) => typeof line === 'string');
}

function changeRow(change: ReplayedChange): string[] {
  const { agent, obstacle, revertedBy, fixedBy, title, author } = change;
  const why = [obstacle?.code, obstacle?.about].filter(Boolean).join(': ');
  const outcome = agent === undefined ? 'no agent' : isHandsOff(change) ? 'hands-off' : why;
  return [
    nameOf(change),
    clip(author, 20),
    `${outcome}${revertedBy ? ', reverted' : fixedBy ? `, fixed by ${shortSha(fixedBy)}` : ''}`,
    clip(title, 60),
  ];
}

function isHandsOff({ decision }: ReplayedChange): boolean {
  return decision === 'ready';
}

function nameOf({ commit, mr }: ReplayedChange): string {
  return mr === undefined ? shortSha(commit) : `!${mr}`;
}

function capped(lines: readonly string[]): string[] {
  const rest = lines.length - MAX_LISTED;
  return [...lines.slice(0, MAX_LISTED), ...(rest > 0 ? [`and ${rest} more, listed by --json`] : [])];
}

/** The largest group first. */
function groups<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const found = new Map<string, T[]>();
  for (const item of items) {
    const group = found.get(keyOf(item)) ?? [];
    found.set(keyOf(item), group);
    group.push(item);
  }
  return [...found].sort(([, a], [, b]) => b.length - a.length);
}
