import { type Claim, type ClaimName, isClaimName, nearestClaim } from '../model/claim-names.ts';
import { isPresent } from '../model/evidence.ts';
import type { MadeClaim } from '../model/snapshot.ts';
import type { ClaimResult, Pointer } from '../model/verification.ts';
import { isRecomputed } from '../model/verifier-names.ts';
import { clip, shortSha } from '../model/words.ts';
import { noApiChange, noBreakingApiChange } from './api-claims.ts';
import { buildPasses } from './build-passes.ts';
import { docsOnly, noCiChange, noMigrations } from './category-claims.ts';
import { type ClaimCheck, type Facts, type Ruling, unverifiable } from './check.ts';
import { coverageNotLower } from './coverage-not-lower.ts';
import { jobPasses } from './job-passes.ts';
import { ranWithNewerTarget } from './job-results.ts';
import { lintClean } from './lint-clean.ts';
import { noNewDependencies } from './no-new-dependencies.ts';
import { noNewLicenses } from './no-new-licenses.ts';
import { noNewSecrets } from './no-new-secrets.ts';
import { noNewVulnerabilities } from './no-new-vulnerabilities.ts';
import { noTestsWeakened } from './no-tests-weakened.ts';
import { onlyTouches } from './only-touches.ts';
import { testsAdded } from './tests-added.ts';
import { testsPass } from './tests-pass.ts';
import { settledBy } from './verifier-claims.ts';

const CHECKS: Record<ClaimName, ClaimCheck> = {
  tests_pass: testsPass,
  tests_added: testsAdded,
  no_tests_weakened: noTestsWeakened,
  coverage_not_lower: coverageNotLower,
  lint_clean: lintClean,
  build_passes: buildPasses,
  job_passes: jobPasses,
  no_new_dependencies: { judge: (facts) => noNewDependencies(facts) },
  no_migrations: noMigrations,
  no_ci_change: noCiChange,
  docs_only: docsOnly,
  only_touches: onlyTouches,
  no_api_change: noApiChange,
  no_breaking_api_change: noBreakingApiChange,
  no_new_secrets: noNewSecrets,
  no_new_vulnerabilities: noNewVulnerabilities,
  no_new_licenses: noNewLicenses,
  flaky_fixed: settledBy('flaky'),
  upgrade_safe: settledBy('upgrade'),
  translations_valid: settledBy('i18n'),
  no_perf_regression: settledBy('perf'),
};

const MAX_POINTERS = 10;

/** What has to be gathered for these claims. */
export function needsOf(claims: readonly Claim[]): Omit<ClaimCheck, 'judge'>[] {
  return claims.flatMap(({ claim }) => (isClaimName(claim) ? [CHECKS[claim]] : []));
}

export function needsPipeline(claim: Claim): boolean {
  return needsOf([claim]).some(({ jobs, report, verifier }) => jobs || report || (verifier && !isRecomputed(verifier)));
}

export function judgeClaim(made: MadeClaim, facts: Facts): ClaimResult {
  const { claim, argument, standing, caveat } = made;
  const ruling = rule(made, facts);
  const hedged = ruling.verdict === 'contradicted' && caveat;
  const { verdict, reason, evidence, excuse } = hedged
    ? unverifiable(`${ruling.reason}, but the claim says "${caveat}"`, ruling.evidence)
    : ruling;
  return {
    claim,
    argument: argument && clip(argument, 8000),
    verdict,
    reason: clip(reason, 400),
    evidence: bounded(evidence),
    standing,
    excuse,
  };
}

function rule(made: MadeClaim, facts: Facts): Ruling {
  if (!isClaimName(made.claim))
    return unverifiable(`unknown claim; the nearest known one is ${nearestClaim(made.claim)}`);
  const { pipeline } = facts.onHead;
  if (needsPipeline(made) && pipeline && isPresent(pipeline) && pipeline.commit !== facts.head) {
    const reason = `the newest pipeline is for ${shortSha(pipeline.commit)}, not for the head ${shortSha(facts.head)}`;
    return { verdict: 'stale', reason, evidence: [{ message: pipeline.source.name, url: pipeline.source.url }] };
  }
  const ruling = CHECKS[made.claim].judge(facts, made.argument);
  const unseen = ruling.verdict === 'contradicted' && needsPipeline(made) && ranWithNewerTarget(facts);
  return unseen
    ? { ...ruling, excuse: ruling.excuse ?? 'the pipeline ran on a merge with newer commits of the target' }
    : ruling;
}

/** A result goes into a note and the ledger, so its size must not grow with the change. */
function bounded(evidence: readonly Pointer[]): Pointer[] {
  const shown = evidence.slice(0, MAX_POINTERS).map((pointer) => ({
    ...pointer,
    message: clip(pointer.message, 300),
    file: pointer.file && clip(pointer.file, 500),
  }));
  return evidence.length > MAX_POINTERS ? [...shown, { message: `and ${evidence.length - MAX_POINTERS} more` }] : shown;
}
