import type { Claim } from '../model/claim.ts';
import { isPresent } from '../model/evidence.ts';
import { nearest } from '../model/nearest.ts';
import type { MadeClaim } from '../model/snapshot.ts';
import type { ClaimResult, Pointer } from '../model/verification.ts';
import { clip, shortSha } from '../model/words.ts';
import { isRecomputed, VERIFIERS } from '../verifiers.ts';
import { buildPasses } from './build-passes.ts';
import { docsOnly, noCiChange, noMigrations } from './category-claims.ts';
import { changesCovered } from './changes-covered.ts';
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

export const CLAIM_CHECKS: readonly ClaimCheck[] = [
  testsPass,
  testsAdded,
  noTestsWeakened,
  coverageNotLower,
  changesCovered,
  lintClean,
  buildPasses,
  jobPasses,
  noNewDependencies,
  noMigrations,
  noCiChange,
  docsOnly,
  onlyTouches,
  noNewSecrets,
  noNewVulnerabilities,
  noNewLicenses,
  ...VERIFIERS.flatMap(({ claims }) => claims),
];

export const CLAIM_NAMES = CLAIM_CHECKS.map(({ name }) => name);

export function isClaimName(name: string): boolean {
  return CLAIM_NAMES.includes(name);
}

/** A shortened name, such as `no_new_deps`, is far from its own by spelling, so a shared start counts first. */
export function nearestClaim(name: string): string | undefined {
  const longer = CLAIM_NAMES.filter((known) => known.startsWith(name.slice(0, -1)));
  return nearest(name, longer.length > 0 ? longer : CLAIM_NAMES, Infinity);
}

const MAX_POINTERS = 10;

/** What has to be gathered for these claims. */
export function needsOf(claims: readonly Claim[]): Omit<ClaimCheck, 'judge'>[] {
  return claims.flatMap(({ claim }) => CLAIM_CHECKS.filter(({ name }) => name === claim));
}

export function needsPipeline(claim: Claim): boolean {
  return needsOf([claim]).some(({ jobs, report, verifier }) => jobs || report || (verifier && !isRecomputed(verifier)));
}

export function judgeClaim(made: MadeClaim, facts: Facts): ClaimResult {
  const { claim, argument, standing, caveat, source, words } = made;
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
    source,
    words,
    excuse,
  };
}

function rule(made: MadeClaim, facts: Facts): Ruling {
  const check = CLAIM_CHECKS.find(({ name }) => name === made.claim);
  if (!check) return unverifiable(`unknown claim; the nearest known one is ${nearestClaim(made.claim)}`);
  const { pipeline } = facts.onHead;
  if (needsPipeline(made) && pipeline && isPresent(pipeline) && pipeline.commit !== facts.head) {
    const reason = `the newest pipeline is for ${shortSha(pipeline.commit)}, not for the head ${shortSha(facts.head)}`;
    return { verdict: 'stale', reason, evidence: [{ message: pipeline.source.name, url: pipeline.source.url }] };
  }
  const ruling = check.judge(facts, made.argument);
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
