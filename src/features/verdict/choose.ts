import { needsOf } from '../../core/claims/index.ts';
import { readClaims } from '../../core/formats/claims-section.ts';
import type { VerifierName } from '../../core/model/verdict.ts';
import { isRecomputed } from '../../core/model/verifier-names.ts';

/** What a pipeline knows of its merge request. */
export interface RequestHints {
  labels?: readonly string[];
  branch?: string;
  description?: string;
  /** Verifiers that the project runs on every merge request. */
  always?: readonly VerifierName[];
}

export interface Choice {
  verifier: VerifierName;
  reason: string;
  /** Someone expects a verdict, so there is one even with nothing to judge. */
  asked: boolean;
}

/** Those that only read files come before those that run the change's code. */
const BRANCH_WORDS: [VerifierName, RegExp][] = [
  ['api', /^api\b|\b(openapi|swagger)\b/],
  ['i18n', /\b(i18n|l10n|translat(e|ions?))\b/],
  ['upgrade', /\b(upgrades?|bump|deps|renovate|dependabot)\b/],
  ['perf', /\bperf(ormance)?\b/],
  ['flaky', /\b(flak(y|es?|iness)|deflake)\b/],
];

/** A `verdict:` label of any value, such as `verdict:none`, stops the guessing from the branch name. */
export function chooseVerifiers({ labels = [], branch = '', description = '', always = [] }: RequestHints): Choice[] {
  const labelled = labels.flatMap((label) => /^verdict::? *(.*)$/.exec(label.trim().toLowerCase())?.[1] ?? []);
  const claimed = needsOf(readClaims(description).claims).map(({ verifier }) => verifier);
  const words = labelled.length > 0 ? '' : branch.toLowerCase().replaceAll('_', '-');
  return BRANCH_WORDS.flatMap(([verifier, pattern]): Choice[] => {
    if (labelled.includes(verifier)) return [{ verifier, reason: 'a label asks for it', asked: true }];
    if (claimed.includes(verifier) && !isRecomputed(verifier))
      return [{ verifier, reason: 'a claim needs it', asked: true }];
    if (always.includes(verifier)) return [{ verifier, reason: 'it runs on every merge request', asked: false }];
    return pattern.test(words) ? [{ verifier, reason: 'the branch name suggests it', asked: false }] : [];
  });
}
