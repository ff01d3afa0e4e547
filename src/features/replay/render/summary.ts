import { count, listOf, shortSha } from '../../../core/model/words.ts';
import type { EvidenceState, ReplayedChange, ReplayReport } from '../model.ts';

// What the terminal and the page both say.

export function scopeLine({ source, policy, changes }: ReplayReport): string {
  const what = count(changes.length, source.kind === 'commits' ? 'commit' : 'merged merge request');
  const days = changes.map(({ mergedAt }) => mergedAt.slice(0, 10)).sort();
  const period = days.length > 0 ? ` (${days[0]} to ${days.at(-1)})` : '';
  return `Replayed ${what} of ${source.name}${period} under ${policy ?? 'the built-in policy'}.`;
}

export function savingLine({ approvalsSaved: saved, agents }: ReplayReport, own: readonly ReplayedChange[]): string {
  if (own.length === 0) return "None is the work of the policy's agents. Check their accounts, or pass --all-authors.";
  const bound = saved > 0 && own.some(({ assumed }) => assumed.length > 0) ? 'Up to ' : '';
  const whose = agents === 'policy' ? ' by agents' : '';
  const share = Math.floor((100 * saved) / own.length);
  return `${bound}${saved} of ${count(own.length, 'change')}${whose} (${share}%) would have merged with no approval.`;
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
  changed_expectation: ['it changed what an existing test is given or expects'],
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

export interface ObstacleCount {
  words: string;
  /** The policy's key that bears on it. */
  key?: string;
  changes: number;
  /** The categories, guards or claims behind it, each with its count. */
  details: string;
}

/** What made a person necessary, the commonest first. */
export function obstacleCounts(own: readonly ReplayedChange[]): ObstacleCount[] {
  const obstacles = own.flatMap(({ obstacle }) => obstacle ?? []);
  return largestGroups(obstacles, ({ code }) => code).map(([code, found]) => {
    const [words = code.replaceAll('_', ' '), key] = OBSTACLES[code] ?? [];
    const details = largestGroups(found, ({ about = '' }) => about).flatMap(([about, { length }]) =>
      about ? [`${about} ${length}`] : [],
    );
    return { words, key, changes: found.length, details: details.length > 0 ? listOf(details, 6) : '' };
  });
}

const EVIDENCE: Record<EvidenceState, string> = {
  present: 'still there',
  expired: 'expired',
  unreadable: 'unreadable or closed to this token',
  missing: 'never made',
  unneeded: 'not needed',
};

export function assumptionLines(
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
      `Assumed, not checked: ${claims} in ${count(assumed.length, 'change')}, ${assumed.filter(wouldMergeAlone).length} of them hands-off. --no-assume-ci gives the floor.`,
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
    own.some((change) => wouldMergeAlone(change) && change.updates) &&
      'Each dependency update was taken to have waited out merge.updateDelay.',
    'No test was run, and no verifier that has to run the project.',
    'All of these were merged once, so work that review stopped is not seen.',
    outcomes
      ? 'A fix is known by its title and laid on the lines that it rewrote. That favours small changes, and misses faults that nobody fixed.'
      : 'Faults fixed without a revert were not looked for.',
  ].filter((line) => typeof line === 'string');
}

export function wouldMergeAlone({ decision }: ReplayedChange): boolean {
  return decision === 'ready';
}

export function changeName({ commit, mr }: ReplayedChange): string {
  return mr === undefined ? shortSha(commit) : `!${mr}`;
}

/** The largest group first. */
export function largestGroups<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const found = new Map<string, T[]>();
  for (const item of items) {
    const group = found.get(keyOf(item)) ?? [];
    found.set(keyOf(item), group);
    group.push(item);
  }
  return [...found].sort(([, a], [, b]) => b.length - a.length);
}
