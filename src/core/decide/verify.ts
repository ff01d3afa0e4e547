import { judgeClaim } from '../claims/index.ts';
import { addedCategories } from '../group/added-categories.ts';
import { runGuards } from '../guards/index.ts';
import { touchedPaths } from '../model/change.ts';
import { isPresent } from '../model/evidence.ts';
import type { GuardFinding } from '../model/guard.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { Standing } from '../model/standing.ts';
import { isDeclared, isUntrue, type Verification } from '../model/verification.ts';
import { clip } from '../model/words.ts';
import { categorizer, categoryNames } from '../policy/categories.ts';
import type { Policy } from '../policy/schema.ts';
import { sizesByCategory } from '../risk/category-sizes.ts';
import { assessRisk } from '../risk/index.ts';
import { readUpdates } from '../updates/index.ts';
import type { ApprovalState } from './approvals.ts';
import type { Case } from './case.ts';
import { unmetClaims } from './concerns.ts';
import { decide } from './decide.ts';
import { appliedLevel, comesWithCode, wasCorrected } from './earned.ts';
import { excuseFor, stackedExcuse } from './excuses.ts';
import { type Identity, identify } from './identity.ts';
import { checkedFiles } from './spot-check.ts';
import { isWritten } from './standing-claims.ts';
import { MAY_BE_MISREAD } from './statements.ts';
import { guardKey, hashClaims } from './subject.ts';
import { survivorsOf } from './survivors.ts';
import { testedState } from './tested.ts';

/** A verification, with what the executor and the flow need to act on it. */
export interface Judgement {
  verification: Verification;
  claimsHash: string;
  patchId?: string;
  guardKeys: string[];
  approvals: ApprovalState;
  sizes: ReadonlyMap<string, number>;
  withCode: boolean;
  /** Set when it was drawn for a spot check: its main files. */
  spotCheck?: string[];
  /** The agent's own work met every check. */
  passed: boolean;
  /** A merge of exactly this would earn: it passed, and no reviewer had to correct it. */
  clean: boolean;
  /** A claim is contradicted with no excuse. */
  demotes: boolean;
  /** A plain statement is contradicted, and the only excuse is that we may have misread it. */
  endsStreak: boolean;
  expiresAt?: number;
}

const MAX_GUARD_FINDINGS = 100;

export function verifySnapshot(snapshot: Snapshot, policy: Policy, standing: Standing, now: number): Judgement {
  return judgementOf(judge(snapshot, policy, standing, now));
}

export function judgementOf(facts: Case): Judgement {
  const { decision, reasons, next, unblock, approvals, spotChecked, expiresAt } = decide(facts);
  const { base, head, dirty, categories, results, guards, identity, level, request, notices } = facts;
  const verdicts = Object.values(facts.verdicts)
    .filter(isPresent)
    .map(({ value: { verifier, outcome, detail }, source }) => ({
      verifier,
      outcome,
      detail: clip(detail, 600),
      url: source.url,
    }));
  const passed = decision !== 'blocked' && decision !== 'skip' && meetsChecks(facts);
  return {
    verification: {
      schema: 'permit-verification/1',
      base,
      head,
      dirty,
      decision,
      next,
      reasons,
      unblock,
      categories,
      claims: results,
      guards: listed(guards),
      risk: facts.risk,
      tested: facts.tested,
      survivors: survivorsOf(facts),
      updates: facts.updates,
      verdicts,
      notices,
      agent: identity.agent,
      level,
      mergeRequest: request && {
        iid: request.iid,
        title: clip(request.title, 255),
        url: request.url,
        target: request.target,
      },
    },
    claimsHash: facts.claimsHash,
    patchId: request?.patchId,
    guardKeys: [...new Set(guards.map(guardKey))],
    approvals,
    sizes: facts.sizes,
    withCode: facts.withCode,
    spotCheck: spotChecked ? checkedFiles(facts) : undefined,
    passed,
    clean: passed && !wasCorrected(facts),
    demotes:
      identity.agent !== undefined && results.some(({ verdict, excuse }) => verdict === 'contradicted' && !excuse),
    endsStreak: identity.agent !== undefined && results.some(({ excuse }) => excuse === MAY_BE_MISREAD),
    expiresAt,
  };
}

/** `known` is for a caller that cannot see who pushed, and has been told. */
export function judge(snapshot: Snapshot, policy: Policy, standing: Standing, now: number, known?: Identity): Case {
  const categoryOf = categorizer(policy, snapshot.pipelineFiles);
  const written = snapshot.claims.filter(isWritten);
  const identity = known ?? identify(snapshot.request?.pushers, policy, written.length > 0);
  const added = addedCategories(snapshot.changes, policy, categoryOf);
  const touched = new Set([...touchedPaths(snapshot.changes).map(categoryOf), ...added.keys()]);
  const categories = categoryNames(policy).filter((name) => touched.has(name));
  const guards = runGuards({ ...snapshot, categoryOf }, policy);
  const facts = { ...snapshot, policy, categoryOf, guards: [...guards, ...reportedGuards(snapshot, guards)] };

  const results = snapshot.claims.map((claim) => {
    const result = judgeClaim(claim, facts);
    if (result.verdict !== 'contradicted') return result;
    const excuse = stackedExcuse(claim, facts) ?? result.excuse ?? excuseFor(claim, snapshot, identity);
    return { ...result, excuse: excuse ?? (claim.source === 'prose' ? MAY_BE_MISREAD : undefined) };
  });
  const sizes = new Map([...added, ...sizesByCategory(snapshot.changes, categoryOf)]);
  const withCode = comesWithCode(categories, sizes);
  const { level } = appliedLevel({ categories, withCode, standing, claims: snapshot.claims }, policy, identity.agent);
  const risk = assessRisk(snapshot, policy, categoryOf);
  return {
    ...facts,
    results,
    claimsHash: hashClaims(written),
    categories,
    sizes,
    withCode,
    risk,
    tested: testedState(facts),
    updates: readUpdates(snapshot.changes, policy),
    identity,
    level,
    standing,
    now,
  };
}

/** What verifiers found beyond our own guards. It is a job's word, so it is cut to size and is never `certain`. */
function reportedGuards({ verdicts }: Snapshot, own: readonly GuardFinding[]): GuardFinding[] {
  const known = new Set(own.map(guardKey));
  return Object.values(verdicts)
    .flatMap((found) => (isPresent(found) ? found.value.guards : []))
    .filter((finding) => !known.has(guardKey(finding)))
    .slice(0, MAX_GUARD_FINDINGS)
    .map(({ guard, reason, file, line }) => ({ guard: clip(guard, 40), reason, file: file && clip(file, 500), line }));
}

function meetsChecks(facts: Case): boolean {
  const { identity, guards, results } = facts;
  return (
    identity.alone &&
    !facts.request?.entryLostAt &&
    facts.request?.target === facts.request?.defaultBranch &&
    guards.length === 0 &&
    unmetClaims(facts).length === 0 &&
    !results.some(isUntrue) &&
    // With no claims of its own, an agent earns by the required checks, even where the policy requires none.
    (!results.some(isDeclared) || results.some(({ verdict }) => verdict === 'verified'))
  );
}

/** Each guard keeps its first findings, so that a flood from one hides no other. */
function listed(findings: readonly GuardFinding[]): GuardFinding[] {
  return [...new Set(findings.map(({ guard }) => guard))].flatMap((guard) => {
    const own = findings.filter((finding) => finding.guard === guard);
    const shown = own
      .slice(0, MAX_GUARD_FINDINGS)
      .map(({ reason, file, line }) => ({ guard, reason: clip(reason, 400), file: file && clip(file, 500), line }));
    return own.length > shown.length ? [...shown, { guard, reason: `and ${own.length - shown.length} more` }] : shown;
  });
}
