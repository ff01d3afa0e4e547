import { CLAIM_NAMES } from '../../core/claims/index.ts';
import { verifySnapshot } from '../../core/decide/verify.ts';
import { parseClaim } from '../../core/formats/claim-item.ts';
import { touchedPaths } from '../../core/model/change.ts';
import type { Claim } from '../../core/model/claim.ts';
import { NO_RECORD } from '../../core/model/standing.ts';
import { type ClaimResult, claimLabel } from '../../core/model/verification.ts';
import { requiredClaims } from '../../core/policy/categories.ts';
import { gatherLocal } from './gather-local.ts';
import { type VerifyLocalOptions, withLocalChange } from './local.ts';

export interface TrueClaims {
  schema: 'permit-claims/1';
  /** Markdown, ready to paste. Empty when nothing holds. */
  section: string;
  claims: ClaimResult[];
  /** Left out, though the policy requires them or the given evidence speaks against them. */
  leftOut: (ClaimResult & { required: boolean })[];
  notices: string[];
}

const TAKE_AN_ARGUMENT = ['job_passes', 'only_touches'];
/** A reader expects these, so their absence needs a word. That a change is not docs only needs none. */
const WORTH_A_WORD = ['tests_pass', 'no_tests_weakened', 'coverage_not_lower', 'lint_clean'];
const MAX_GLOBS = 8;

/** Judges every claim that there is against a local change, and keeps those that are verified. Writes nothing. */
export function findTrueClaims(options: Omit<VerifyLocalOptions, 'claims'>): Promise<TrueClaims> {
  return withLocalChange(options, async (range, policy) => {
    const plain = CLAIM_NAMES.filter((name) => !TAKE_AN_ARGUMENT.includes(name)).map((claim) => ({ claim }));
    const snapshot = await gatherLocal(range, { ...options, claims: sectionOf(plain) }, policy);
    const judge = (claims: Claim[]) => verifySnapshot({ ...snapshot, claims }, policy, NO_RECORD, Date.now());
    const { categories } = judge([]).verification;
    const required = requiredClaims(policy, categories).flatMap((text) => parseClaim(text) ?? []);
    const paths = globsFor(touchedPaths(snapshot.changes));
    const scope = paths ? [{ claim: 'only_touches', argument: paths.join(', ') }] : [];
    const isRequired = (claim: Claim): boolean => required.map(claimLabel).includes(claimLabel(claim));
    // Several `only_touches` items are read as one list, so the policy's own stands alone.
    const named = required.filter(({ argument }) => argument !== undefined);
    const own = named.some(({ claim }) => claim === 'only_touches') ? [] : scope;

    const results = snapshot.changes.length > 0 ? judge([...plain, ...named, ...own]).verification.claims : [];
    const claims = results.filter(({ verdict }) => verdict === 'verified');
    const leftOut = results
      .filter((result) => !claims.includes(result))
      .map((result) => ({ ...result, excuse: undefined, required: isRequired(result) }))
      .filter(
        ({ claim, verdict, required }) => required || (verdict === 'contradicted' && WORTH_A_WORD.includes(claim)),
      );
    const section = claims.length > 0 ? sectionOf(claims) : '';
    return { schema: 'permit-claims/1', section, claims, leftOut, notices: snapshot.notices };
  });
}

/** In backticks, since GitLab would show a glob's stars as emphasis. */
function sectionOf(claims: readonly Claim[]): string {
  const items = claims.map(({ claim, argument }) => (argument ? `- ${claim}: \`${argument}\`` : `- ${claim}`));
  return `## Claims\n\n${items.join('\n')}\n`;
}

/** The paths themselves while they are few, else their folders. A name that a list cannot hold gives way to its folder. */
function globsFor(paths: readonly string[]): string[] | undefined {
  const parts = paths.map((path) => path.split('/'));
  const isPlain = (name: string): boolean => /^[\p{L}\p{N}_.@][\p{L}\p{N}_.@+=-]*$/u.test(name);
  for (let depth = Math.max(0, ...new Set(parts.map(({ length }) => length))); depth > 0; depth--) {
    const globs = new Set(
      parts.map((names) => {
        const odd = names.findIndex((name) => !isPlain(name));
        const kept = names.slice(0, odd < 0 ? depth : Math.min(odd, depth));
        return [...kept, ...(kept.length < names.length ? ['**'] : [])].join('/');
      }),
    );
    if (globs.has('**')) return undefined;
    if (globs.size <= MAX_GLOBS) return [...globs].sort();
  }
  return undefined;
}
