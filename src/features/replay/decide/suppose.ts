import { needsPipeline } from '../../../core/claims/index.ts';
import { withStandingClaims } from '../../../core/decide/standing-claims.ts';
import { parseClaim } from '../../../core/formats/claim-item.ts';
import { type FileChange, touchedPaths } from '../../../core/model/change.ts';
import { type Absence, isAbsent, isPresent, present } from '../../../core/model/evidence.ts';
import type { MadeClaim, Snapshot } from '../../../core/model/snapshot.ts';
import { categorizer, requiredClaims } from '../../../core/policy/categories.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import type { EvidenceState } from '../model.ts';

/** A merge earns only with a verified claim. An honest agent can always say which paths it touched. */
export const ANY_TRUE_CLAIM: MadeClaim = { claim: 'only_touches', argument: '**', standing: true };

export type Suppose = (claims: MadeClaim[], changes: readonly FileChange[]) => MadeClaim[];

/** Where no claims were written, the required ones are checked. As standing claims, they never demote. */
export function supposing(policy: Policy): Suppose {
  const categoryOf = categorizer(policy);
  return (claims, changes) => {
    if (claims.some(({ standing }) => !standing)) return claims;
    const categories = [...new Set(touchedPaths(changes).map(categoryOf))];
    return [...withStandingClaims(claims, requiredClaims(policy, categories)), ANY_TRUE_CLAIM];
  };
}

/** The policy less the required claims of these categories that only CI can settle. */
export function withoutCiClaims(policy: Policy, names: readonly string[]): { policy: Policy; assumed: string[] } {
  const isCi = (text: string): boolean => needsPipeline(parseClaim(text) ?? { claim: text });
  const categories = { ...policy.categories };
  for (const name of names) {
    const requires = requiredClaims(policy, [name]).filter((text) => !isCi(text));
    categories[name] = { paths: [], exclude: [], independent: false, ...categories[name], requires };
  }
  return { policy: { ...policy, categories }, assumed: requiredClaims(policy, names).filter(isCi) };
}

/** The head's evidence, with a report in which each changed file and every line added to it ran. */
export function withSupposedCoverage({ head, changes, onHead }: Snapshot): Snapshot['onHead'] {
  const files = changes.map(({ path, added }) => ({
    path,
    lines: new Map([1, ...added.map(({ line }) => line)].map((line) => [line, true])),
  }));
  const value = { percent: 100, reports: [{ file: '', format: 'lcov' as const, roots: ['/supposed'], files }] };
  const coverage = present({ value, parts: ['supposed'] }, head, { name: 'supposed coverage' });
  return { ...onHead, reports: { ...onHead.reports, coverage } };
}

export function evidenceOf({ claims, head, onHead: { pipeline, reports }, verdicts }: Snapshot): EvidenceState {
  if (!claims.some(needsPipeline)) return 'unneeded';
  const absences = [pipeline, ...Object.values(reports), ...Object.values(verdicts)].flatMap((one): Absence[] =>
    one && isAbsent(one) ? [one.state] : [],
  );
  if (absences.includes('expired')) return 'expired';
  if (absences.includes('forbidden') || absences.includes('unreadable')) return 'unreadable';
  return pipeline && isPresent(pipeline) && pipeline.commit === head ? 'present' : 'missing';
}
