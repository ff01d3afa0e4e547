import { needsPipeline } from '../claims/index.ts';
import { parseClaim } from '../formats/claim-item.ts';
import { isLockfilePath } from '../formats/manifests/names.ts';
import { SCAN_GUARDS } from '../guards/new-risks.ts';
import type { FileChange } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import type { RequestFacts } from '../model/request.ts';
import { isDeclared } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { requiredClaims } from '../policy/categories.ts';
import { branchState } from './branch-state.ts';
import type { Case, Concern } from './case.ts';
import { aboutReach, appliedLevel, describeLevel } from './earned.ts';
import { reviewConcerns } from './objections.ts';
import type { PipelineState } from './pipeline-state.ts';
import { aboutRisk } from './risk-concerns.ts';
import { aboutStatements } from './statements.ts';
import { aboutTestRuns } from './test-concerns.ts';
import { aboutTesting } from './tested.ts';
import { aboutUpdates } from './update-concerns.ts';

const REVIEW = 'A person has to review the change and approve it.';
const RELEASE_BRANCH = {
  code: 'release_branch',
  message: 'the target is a release branch, where every merge needs a person and earns nothing',
  next: REVIEW,
};
const MAX_CLASHES_NAMED = 3;

/** Everything that makes a person necessary, the most particular first. */
export function concernsOf(facts: Case, pipeline: PipelineState): Concern[] {
  const { concern: aboutBranch } = branchState(facts);
  return [
    ...(aboutBranch ? [aboutBranch] : []),
    ...aboutStatements(facts, pipeline),
    ...(facts.request?.toRelease ? [RELEASE_BRANCH] : []),
    ...aboutClaims(facts, pipeline),
    ...aboutGuards(facts, pipeline),
    ...aboutTestRuns(facts, pipeline),
    ...(pipeline.overdue ? [{ ...pipeline.overdue, since: pipeline.settledAt }] : []),
    ...reviewConcerns(facts),
    ...aboutAgent(facts),
    ...(facts.results.length > 0 || facts.identity.agent ? aboutSection(facts) : []),
    ...(facts.level === 'hands_off' ? [...aboutRisk(facts.risk), ...aboutTesting(facts, pipeline)] : []),
    ...(facts.level === 'hands_off' ? [...aboutUpdates(facts), ...aboutReach(facts), ...aboutHandsOff(facts)] : []),
  ];
}

/** The required claims, as the policy writes them, that are not verified. */
export function unmetClaims({ policy, categories, results }: Case): { text: string; made: boolean; waits: boolean }[] {
  return requiredClaims(policy, categories).flatMap((text) => {
    const required = parseClaim(text) ?? { claim: text };
    const named = results.filter(
      ({ claim, argument }) => claim === required.claim && (!required.argument || argument === required.argument),
    );
    const checked = named.filter(({ source }) => source !== 'prose');
    const made = checked.length > 0 ? checked : named;
    const met = made.length > 0 && made.every(({ verdict }) => verdict === 'verified');
    return met ? [] : [{ text, made: made.length > 0, waits: needsPipeline(required) }];
  });
}

function* aboutClaims(facts: Case, { awaited, settledAt }: PipelineState): Generator<Concern> {
  const { results, identity, request } = facts;
  if (results.length === 0 && !identity.agent) return yield* aboutSection(facts);
  const declared = results.filter(isDeclared);
  const unmet = unmetClaims(facts);
  for (const { text, made, waits } of unmet) {
    if (!made)
      yield {
        code: 'required_claim',
        message: `${text} is required here and not claimed`,
        next: `Claim ${text} if it holds, or have a person approve.`,
      };
    else if (!(waits && awaited)) {
      const next = request ? REVIEW : 'Pass the reports of a run with --reports DIR, or have a person approve.';
      yield {
        code: 'required_claim',
        message: `${text} is required here and not verified`,
        next,
        since: waits ? settledAt : undefined,
      };
    }
  }
  if (
    unmet.length === 0 &&
    !awaited &&
    declared.length > 0 &&
    !declared.some(({ verdict }) => verdict === 'verified')
  ) {
    yield { code: 'nothing_verified', message: 'no claim could be verified', next: REVIEW };
  }
}

function* aboutSection({ results, claimsProblem = 'no claim is made', identity, request }: Case): Generator<Concern> {
  if (results.some(isDeclared)) return;
  const where = request ? 'End the description' : 'End the commit message, or the file given with --claims,';
  const next = `${where} with a heading Claims and a list of claims, which permit claims prints.`;
  const message = identity.agent ? `${claimsProblem}, and hands_off needs claims` : claimsProblem;
  yield { code: 'no_claims', message, next };
}

function* aboutGuards({ guards, verdicts, onBase }: Case, { settledAt }: PipelineState): Generator<Concern> {
  // It takes both runs to show that a test vanished, and the base's can be the later one.
  const baseEnd = onBase.pipeline?.state === 'present' ? onBase.pipeline.value.finishedAt : undefined;
  const comparedAt = Math.max(settledAt, Date.parse(baseEnd ?? '') || 0);
  for (const name of new Set(guards.map(({ guard }) => guard))) {
    const next = 'A person has to look at what the guard found, and approve.';
    yield {
      code: 'guard',
      message: `the guard ${name} fired`,
      next,
      since: name === 'tests_vanished' ? comparedAt : SCAN_GUARDS.includes(name) ? settledAt : undefined,
    };
  }
  for (const [name, found] of Object.entries(verdicts)) {
    const concern = { code: 'verdict_unsure', next: REVIEW, since: settledAt };
    if (!isPresent(found)) {
      if (found.state !== 'missing' && found.state !== 'pending') yield { ...concern, message: found.detail };
    } else if (found.value.outcome === 'UNSURE') yield { ...concern, message: `the ${name} verifier is unsure` };
    else if (found.value.needs_human || found.value.guards.length > 0)
      yield { ...concern, message: `the ${name} verifier asks for a person` };
  }
}

function* aboutAgent(facts: Case): Generator<Concern> {
  const { identity, request, level, policy } = facts;
  const pushers = request?.pushers;
  if (pushers?.unknown && pushers.unknown !== 'pending') {
    yield { code: 'unknown_pusher', message: 'GitLab does not tell who pushed every commit', next: REVIEW };
  } else if (pushers && identity.agent && !pushers.accounts.every(identity.isAgent)) {
    const others = pushers.accounts.filter((account) => !identity.isAgent(account)).map(({ username }) => username);
    yield { code: 'second_pusher', message: `${listOf(others)} pushed to it too`, next: REVIEW };
  }
  if (request?.entryLostAt) {
    const message = 'an inbox entry about it vanished before the executor could read it';
    yield { code: 'inbox_lost', message, next: REVIEW, since: Date.parse(request.entryLostAt) };
  }
  if (level === 'hands_off' || pushers?.unknown === 'pending') return;
  const unlisted = request ? 'an account that the policy does not list as an agent' : 'an agent with no record';
  const message = describeLevel(identity.agent ?? unlisted, appliedLevel(facts, policy, identity.agent));
  yield { code: 'level', message, next: REVIEW };
}

function* aboutHandsOff({ changes, categoryOf, policy, request, standing }: Case): Generator<Concern> {
  const isExempt = (path: string): boolean => ['tests', 'docs'].includes(categoryOf(path)) || isLockfilePath(path);
  const counted = changes.filter(({ path, oldPath }) => !isExempt(path) || !isExempt(oldPath));
  const lines = counted.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
  if (lines > policy.merge.maxLines) {
    const message = `${count(lines, 'changed line')} are more than the ${policy.merge.maxLines} allowed hands-off`;
    yield { code: 'too_large', message, next: 'Split the change, or have a person approve it.' };
  }
  const opaque = changes.filter((change) => change.kind !== 'file' || (isOpaque(change) && counted.includes(change)));
  if (opaque.length > 0) {
    yield {
      code: 'opaque_change',
      message: `a diff cannot show what changes in ${listOf(opaque.map(({ path }) => path))}`,
      next: REVIEW,
    };
  }
  const behind = request && whyBehind(request, policy.merge.upToDate);
  if (behind)
    yield { code: 'behind_target', message: behind, next: 'The agent has to rebase, or a person to approve.' };
  if (standing.incident)
    yield { code: 'incident', message: standing.incident, next: 'Wait for the recovery, or have a person approve.' };
}

function whyBehind(
  { behind, overlap, clashes = [] }: RequestFacts,
  upToDate: Case['policy']['merge']['upToDate'],
): string | undefined {
  if (upToDate === 'never') return undefined;
  if (overlap.length > 0) return `the target has since changed ${listOf(overlap)}`;
  if (clashes.length > 0) return clashes.slice(0, MAX_CLASHES_NAMED).join('; ');
  return upToDate === 'always' && behind ? 'the target has moved on' : undefined;
}

function isOpaque({ binary, path, status }: FileChange): boolean {
  return binary && status !== 'deleted' && !/\.(png|jpe?g|gif|webp|avif|ico|woff2?|ttf|otf|mo)$/i.test(path);
}
