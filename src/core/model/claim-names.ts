import { nearest } from './nearest.ts';

export const CLAIM_NAMES = [
  'tests_pass',
  'tests_added',
  'no_tests_weakened',
  'coverage_not_lower',
  'lint_clean',
  'build_passes',
  'job_passes',
  'no_new_dependencies',
  'no_migrations',
  'no_ci_change',
  'docs_only',
  'only_touches',
  'no_api_change',
  'no_breaking_api_change',
  'no_new_secrets',
  'no_new_vulnerabilities',
  'no_new_licenses',
  'flaky_fixed',
  'upgrade_safe',
  'translations_valid',
  'no_perf_regression',
] as const;
export type ClaimName = (typeof CLAIM_NAMES)[number];

export function isClaimName(name: string): name is ClaimName {
  return (CLAIM_NAMES as readonly string[]).includes(name);
}

/** A shortened name, such as `no_new_deps`, is far from its own by spelling, so a shared start counts first. */
export function nearestClaim(name: string): string | undefined {
  const longer = CLAIM_NAMES.filter((known) => known.startsWith(name.slice(0, -1)));
  return nearest(name, longer.length > 0 ? longer : CLAIM_NAMES, Infinity);
}

/** A claim as it was made. The name may be one that we do not know. */
export interface Claim {
  claim: string;
  argument?: string;
  /** Words after the claim that limit it, such as "except the flaky one". */
  caveat?: string;
}
