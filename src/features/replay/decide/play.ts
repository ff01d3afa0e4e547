import type { Case } from '../../../core/decide/case.ts';
import { gradeOf, subjectOf, verificationEntry } from '../../../core/decide/entries.ts';
import { type Judgement, judge, judgementOf } from '../../../core/decide/verify.ts';
import { startFold } from '../../../core/ledger/fold.ts';
import { levelTable, standingOn } from '../../../core/ledger/levels.ts';
import { touchedPaths } from '../../../core/model/change.ts';
import { isPresent } from '../../../core/model/evidence.ts';
import type { Entry, LedgerRecord } from '../../../core/model/record.ts';
import { categorizer } from '../../../core/policy/categories.ts';
import type { AgentPolicy, Policy } from '../../../core/policy/schema.ts';
import { isCodePath } from '../../../core/risk/size.ts';
import type { PastChange, ReplayedChange, ReplayReport } from '../model.ts';
import { mainObstacle } from './obstacle.ts';
import { aloneUnder } from './outcomes.ts';
import { ANY_TRUE_CLAIM, evidenceOf, withoutCiClaims, withSupposedCoverage } from './suppose.ts';

export interface ReplayRules {
  policy: Policy;
  /** Treat each author as an agent, in place of the policy's agents. */
  allAuthors: boolean;
  /** Take required CI claims to hold where there is no CI to ask, or a green pipeline's reports have expired. */
  assumeCi: boolean;
  now: number;
}

type Outcome = Pick<ReplayReport, 'changes' | 'levels' | 'approvalsSaved' | 'revertedHandsOff' | 'evidence'>;

/**
 * Judges past changes, oldest first, with the executor's own verification and fold.
 * Its records have no signature and never leave memory, so they cannot grant a level.
 */
export function startReplay(rules: ReplayRules): { add(change: PastChange): void; finish(): Outcome } {
  const fold = startFold();
  // History does not tell how long an update was open, so each is taken to have waited.
  const standing = { ...standingOn(fold.tracks), firstSeen: () => 0 };
  const categoryOf = categorizer(rules.policy);
  const records: LedgerRecord[] = [];
  const changes: ReplayedChange[] = [];
  const agents = new Map<string, AgentPolicy>();
  let reverts: { position: number; entry: Entry; time: string }[] = [];

  function record(entry: Entry, time: string): number {
    const envelope = { v: 1, project: 0, time, critical: false, prev: null, keyId: '', sig: '' } as const;
    const made: LedgerRecord = { ...envelope, parents: [], seq: records.length, ...entry };
    records.push(made);
    fold.add(made);
    return made.seq;
  }

  function revertUpTo(position: number): void {
    for (const { entry, time } of reverts.filter((one) => one.position <= position)) record(entry, time);
    reverts = reverts.filter((one) => one.position > position);
  }

  function recordMerge({ commit, mergedAt, snapshot, revert }: PastChange, judgement: Judgement, policy: Policy): void {
    const { title, url, createdAt: openedAt } = snapshot.request;
    const [subject, grade] = [subjectOf(judgement), gradeOf(judgement, policy)];
    const verification = record(verificationEntry(judgement, policy, []), mergedAt);
    const facts = { title, url, commit, openedAt, mergedAt, verification, approvals: [] };
    const merge = record({ type: 'merge', body: { ...subject, ...grade, ...facts, by: 'person' } }, mergedAt);
    if (!revert) return;
    const { agent, categories } = judgement.verification;
    const entry: Entry = { type: 'revert', body: { mr: subject.mr, merge, commit: revert.commit, agent, categories } };
    reverts.push({ position: revert.position, entry, time: mergedAt });
  }

  function add(change: PastChange): void {
    const { snapshot } = change;
    revertUpTo(change.position);
    const cast = rules.allAuthors ? withAuthorAsAgent(rules.policy, change) : rules.policy;
    const { policy, assumed } =
      rules.assumeCi && mayAssumeCi(change)
        ? withoutCiClaims(cast, [...new Set(touchedPaths(snapshot.changes).map(categoryOf))])
        : { policy: cast, assumed: [] };
    // With the required claims assumed, the ones that were written may leave nothing to verify.
    const claims = [...new Set([...snapshot.claims, ...(assumed.length > 0 ? [ANY_TRUE_CLAIM] : [])])];
    const unreadScans = snapshot.onHead.unreadScans?.filter(({ state }) => !(rules.assumeCi && state === 'expired'));
    const evidence = assumed.length > 0 ? withSupposedCoverage(snapshot) : snapshot.onHead;
    const onHead = { ...evidence, unreadScans };
    const facts = judge({ ...snapshot, claims, onHead }, policy, standing, rules.now);
    const judgement = judgementOf(facts);
    // Before the merge is recorded, as that moves the standing by which the other budgets are judged.
    changes.push(describe(change, facts, judgement, assumed));
    const { agent } = judgement.verification;
    const settings = agent === undefined ? undefined : policy.agents[agent];
    if (agent !== undefined && settings) {
      agents.set(agent, settings);
      recordMerge(change, judgement, policy);
    }
  }

  function finish(): Outcome {
    revertUpTo(Infinity);
    const worked = new Set(changes.flatMap(({ agent, categories }) => categories.map((name) => `${name} ${agent}`)));
    const levels = levelTable(records, { ...rules.policy, agents: Object.fromEntries(agents) })
      .rows.filter(({ agent, category }) => worked.has(`${category} ${agent}`))
      .map(({ agent, category, level, ceiling, progress }) => ({ agent, category, level, ceiling, progress }));
    const handsOff = changes.filter(({ decision }) => decision === 'ready');
    const evidence = { present: 0, expired: 0, unreadable: 0, missing: 0, unneeded: 0 };
    for (const change of changes) if (change.agent !== undefined) evidence[change.evidence]++;
    const revertedHandsOff = handsOff.filter(({ revertedBy }) => revertedBy).map(({ commit }) => commit);
    return { changes, levels, approvalsSaved: handsOff.length, revertedHandsOff, evidence };
  }

  return { add, finish };
}

function withAuthorAsAgent(policy: Policy, { author, snapshot: { request } }: PastChange): Policy {
  const accounts = [request.author.id];
  const agent: AgentPolicy = { accounts, duoFlows: [], shared: false, standingClaims: [], ceiling: 'hands_off' };
  return { ...policy, agents: { [author]: agent } };
}

function mayAssumeCi({ snapshot }: PastChange): boolean {
  const { pipeline } = snapshot.onHead;
  return !pipeline || (isPresent(pipeline) && pipeline.value.status === 'passed' && evidenceOf(snapshot) === 'expired');
}

function describe(change: PastChange, facts: Case, { verification }: Judgement, assumed: string[]): ReplayedChange {
  const { commit, mr, author, mergedAt, snapshot, pusherAssumed, revert } = change;
  const { agent, categories, guards, level, decision, reasons, mergeRequest } = verification;
  const claims = verification.claims
    .filter(({ claim, argument, standing }) => !(standing && claim === 'only_touches' && argument === '**'))
    .map(({ claim, argument, verdict, standing }) => ({ claim, argument, verdict, written: !standing }));
  return {
    commit,
    mr,
    url: mergeRequest?.url || undefined,
    title: mergeRequest?.title ?? '',
    author,
    mergedAt,
    agent,
    categories,
    guards,
    claims,
    level,
    decision,
    reasons,
    obstacle: mainObstacle(verification, facts.policy),
    evidence: evidenceOf(snapshot),
    assumed,
    pusherAssumed,
    revertedBy: revert?.commit,
    risk: facts.risk,
    updates: facts.updates,
    code: touchedPaths(snapshot.changes).some((path) => isCodePath(path, facts.categoryOf)),
    aloneUnder: aloneUnder(facts),
  };
}
