import { needsOf } from '../../core/claims/index.ts';
import { readClaims } from '../../core/formats/claims-section.ts';
import { isRecomputed, runsChange, VERIFIERS } from '../../core/verifiers.ts';

/** What a pipeline knows of its merge request. */
export interface RequestHints {
  labels?: readonly string[];
  branch?: string;
  description?: string;
  /** Verifiers that the project runs on every merge request. */
  always?: readonly string[];
}

export interface Choice {
  verifier: string;
  reason: string;
  /** Someone expects a verdict, so there is one even with nothing to judge. */
  asked: boolean;
}

/** A `verdict:` label of any value, such as `verdict:none`, stops the guessing from the branch name. */
export function chooseVerifiers(
  { labels = [], branch = '', description = '', always = [] }: RequestHints,
  settings: Record<string, Record<string, unknown>> = {},
): Choice[] {
  const labelled = labels.flatMap((label) => /^verdict::? *(.*)$/.exec(label.trim().toLowerCase())?.[1] ?? []);
  const claimed = needsOf(readClaims(description).claims).map(({ verifier }) => verifier);
  const words = labelled.length > 0 ? '' : branch.toLowerCase().replaceAll('_', '-');
  const runs = (verifier: string): boolean => runsChange(verifier, settings);
  const inOrder = VERIFIERS.toSorted((a, b) => Number(runs(a.name)) - Number(runs(b.name)));
  return inOrder.flatMap(({ name: verifier, branchWords, isAlwaysDue }): Choice[] => {
    if (labelled.includes(verifier)) return [{ verifier, reason: 'a label asks for it', asked: true }];
    if (claimed.includes(verifier) && (!isRecomputed(verifier) || runs(verifier)))
      return [{ verifier, reason: 'a claim needs it', asked: true }];
    if (always.includes(verifier)) return [{ verifier, reason: 'it runs on every merge request', asked: false }];
    if (isAlwaysDue?.(settings[verifier] ?? {})) return [{ verifier, reason: 'the policy sets it up', asked: false }];
    const isSuggested = branchWords.some((word) => new RegExp(`\\b${word}\\b`).test(words));
    return isSuggested ? [{ verifier, reason: 'the branch name suggests it', asked: false }] : [];
  });
}
