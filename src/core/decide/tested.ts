import { judgeCoverage } from '../claims/changes-covered.ts';
import type { Facts, Ruling } from '../claims/check.ts';
import { judgeClaim } from '../claims/index.ts';
import { isSourceChange, productChanges } from '../coverage/code-changes.ts';
import { coverageAdvice } from '../coverage/runners.ts';
import { isPresent } from '../model/evidence.ts';
import type { Pointer, Tested } from '../model/verification.ts';
import { clip, listOf } from '../model/words.ts';
import { requiredClaims } from '../policy/categories.ts';
import type { Case, Concern } from './case.ts';
import type { PipelineState } from './pipeline-state.ts';

const MAX_GAPS = 50;

/** Whether tests are shown to exercise the change, claimed or not. Undefined when it changes no product code. */
export function testedState(facts: Facts): Tested | undefined {
  const { changes, categoryOf, policy } = facts;
  const changed = productChanges(changes, categoryOf);
  const sources = changed.filter(isSourceChange);
  // A category that asks for no passing tests, such as a team's own for styles, asks for no proof of them either.
  const unmeasurable = changed.filter(
    (change) => !sources.includes(change) && requiredClaims(policy, [categoryOf(change.path)]).includes('tests_pass'),
  );
  if (sources.length + unmeasurable.length === 0) return undefined;

  const coverage = judgeCoverage(facts);
  const proof = judgeClaim({ claim: 'changes_tested' }, facts);
  const isProven =
    proof.verdict === 'verified' &&
    sources.every(({ syntax, status }) => syntax?.readable && status !== 'deleted') &&
    !isOutsideProof(coverage, facts);
  const lacksCoverage = facts.onHead.reports.coverage.state !== 'present';
  const restsOnProof = lacksCoverage && policy.verifiers.proof.command !== undefined;
  const isShown = sources.length === 0 || coverage.verdict === 'verified' || isProven;
  const others = unmeasurable.map(
    ({ path }): Pointer => ({ message: 'no coverage or proof can measure this file', file: path }),
  );
  const gaps = [...(isShown ? [] : [...coverage.evidence, ...proof.evidence]), ...others]
    .filter(({ file }) => file !== undefined)
    .slice(0, MAX_GAPS)
    .map((gap) => ({ ...gap, file: gap.file && clip(gap.file, 500) }));
  const reason = !isShown
    ? (restsOnProof ? proof : coverage).reason
    : others.length > 0
      ? `no coverage or proof can measure ${listOf(unmeasurable.map(({ path }) => path))}`
      : (coverage.verdict === 'verified' ? coverage : proof).reason;
  return { shown: isShown && others.length === 0, reason: clip(reason, 400), gaps };
}

/** Proof tries a sample of the lines. Only a fault caught on one that the report calls unrun shows that the report errs. */
function isOutsideProof({ verdict, excuse, evidence: gaps }: Ruling, { verdicts: { proof } }: Facts): boolean {
  if (verdict !== 'contradicted' || excuse || !proof || !isPresent(proof)) return false;
  const caught = proof.value.evidence.filter(({ kind }) => kind === 'caught');
  return !caught.some(({ file, line }) => gaps.some((gap) => gap.file === file && gap.line === line));
}

export function* aboutTesting(facts: Case, { awaited, settledAt }: PipelineState): Generator<Concern> {
  const { tested, onHead, changes, categoryOf, policy } = facts;
  if (!tested || tested.shown) return;
  const sources = productChanges(changes, categoryOf).filter(isSourceChange);
  if (awaited && sources.length > 0) return;
  const next =
    tested.gaps.length === 0 && !policy.verifiers.proof.command
      ? `${coverageAdvice(sources.map(({ path }) => path))} Until then, a person has to approve.`
      : tested.gaps.some(({ line }) => line !== undefined)
        ? 'Add tests for those lines, or have a person approve.'
        : 'A person has to review the change and approve it.';
  // Whoever approved before the reports came did not see which lines no test ran.
  const since = onHead.reports.coverage.state === 'present' && sources.length > 0 ? settledAt : undefined;
  yield { code: 'untested', message: `tests are not shown to exercise the change: ${tested.reason}`, next, since };
}
