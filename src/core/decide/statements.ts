import { needsOf, needsPipeline } from '../claims/index.ts';
import { isPresent } from '../model/evidence.ts';
import { type Level, lowestLevel } from '../model/level.ts';
import { type ClaimResult, claimLabel, isDeclared } from '../model/verification.ts';
import { clip } from '../model/words.ts';
import { isRecomputed } from '../verifiers.ts';
import type { Case, Concern } from './case.ts';
import type { PipelineState } from './pipeline-state.ts';

/** The last of the excuses: with no better one, the statement ends the agent's streak. */
export const MAY_BE_MISREAD = 'it is a plain statement, which we may have misread';

/** Hands-off rests on claims that were made on purpose. */
export function cappedBy(claims: readonly Pick<ClaimResult, 'source'>[], level: Level): Level {
  return claims.some(isDeclared) ? level : lowestLevel([level, 'supervised']);
}

/** We ran this verifier only to judge a statement or a required check, so its FAIL can do no more than they can. */
export function ranUnasked({ claims }: Case, name: string): boolean {
  const askers = claims.filter((claim) => needsOf([claim])[0]?.verifier === name);
  return isRecomputed(name) && askers.length > 0 && !askers.some(isDeclared);
}

export function* aboutStatements(facts: Case, { settledAt }: PipelineState): Generator<Concern> {
  const { results, request, verdicts } = facts;
  const next = 'Correct the description or the change, or have a person approve.';
  // An approval at the gate outlives an edit that leaves the Claims section as it was.
  const writtenAt = Date.parse(request?.editedAt ?? '') || undefined;
  const untrue = results.filter(({ source, verdict }) => source === 'prose' && verdict === 'contradicted');
  for (const result of untrue) {
    const message = `it says "${clip(result.words ?? '', 120)}", but ${claimLabel(result)} is contradicted`;
    const since = needsPipeline(result) ? Math.max(settledAt, writtenAt ?? 0) : writtenAt;
    yield { code: 'statement_contradicted', message, next, since };
  }
  for (const [name, found] of Object.entries(verdicts)) {
    if (!isPresent(found) || !['FAIL', 'BROKEN'].includes(found.value.outcome) || !ranUnasked(facts, name)) continue;
    if (needsOf(untrue).some(({ verifier }) => verifier === name)) continue;
    const message = `the ${name} verifier says ${found.value.outcome}: ${found.value.detail}`;
    yield { code: 'verdict_unsure', message, next: 'A person has to review the change and approve it.' };
  }
}
