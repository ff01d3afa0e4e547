import {
  type ClaimCheck,
  contradicted,
  lacking,
  type Ruling,
  unverifiable,
  verified,
} from '../../core/claims/check.ts';
import { verdictPointers } from '../../core/claims/verifier-claims.ts';
import { isPresent, type Present } from '../../core/model/evidence.ts';
import type { Verdict } from '../../core/model/verdict.ts';

/** What the tests did without the product changes, as the verdict's `fix` says it. */
export const FIX_FINDINGS = {
  proven: 'the tests fail without the product changes',
  refuted: 'the tests pass without the product changes too',
  unclear: 'the tests do not build or run without the product changes, so they show nothing about the fix',
  absent: 'there is no product change to take away',
} as const;
export type FixFinding = keyof typeof FIX_FINDINGS;

/** Never contradicted: a fault that survives may be harmless. */
export const changesTested = fromProof(
  'changes_tested',
  'the tests fail when small faults are planted in the changed lines; CI tries it',
  (found) => {
    const { outcome, detail, evidence, vacuous, untried } = found.value;
    const survivors = evidence
      .filter(({ kind }) => kind === 'survived')
      .map(({ file, line, fault }) => ({ file, line, message: `no test notices: ${inOneLine(String(fault))}` }));
    const gaps = (Array.isArray(untried) ? untried : []).map((place) => ({
      file: place?.file,
      line: place?.line,
      message: 'no fault was tried here',
    }));
    const pointers = verdictPointers(found, [...survivors, ...gaps]);
    const holds = outcome === 'PASS' && !vacuous && gaps.length === 0;
    return holds ? verified(detail, pointers) : unverifiable(detail, pointers);
  },
);

export const fixProven = fromProof(
  'fix_proven',
  'a test fails without the product changes and passes with them; CI tries it',
  (found) => {
    const { fix, outcome, detail } = found.value;
    const pointers = verdictPointers(found, []);
    if (fix === 'proven') return verified(FIX_FINDINGS.proven, pointers);
    if (fix === 'refuted')
      return contradicted(FIX_FINDINGS.refuted, pointers, "the policy's command may not run the test of the fix");
    if (fix === 'unclear' || fix === 'absent') return unverifiable(FIX_FINDINGS[fix], pointers);
    const notAsked = 'the pipeline did not see this claim; run a new one, with the claim early in the description';
    return unverifiable(outcome === 'BROKEN' || found.value.vacuous ? detail : notAsked, pointers);
  },
);

function fromProof(name: string, guide: string, rule: (found: Present<Verdict>) => Ruling): ClaimCheck {
  return {
    name,
    guide,
    verifier: 'proof',
    judge({ verdicts: { proof } }) {
      if (!proof) return unverifiable('the proof verifier gave no verdict for this commit');
      return isPresent(proof) ? rule(proof) : lacking(proof);
    },
  };
}

function inOneLine(diff: string): string {
  return diff.replace(/^- /, '').replace('\n+ ', ' → ');
}
