import { makeVerdict, type VerifierResult } from '../../../core/model/verdict.ts';
import { clip, count, listOf } from '../../../core/model/words.ts';
import type { Side } from '../../running/side.ts';
import { type ClassedEntry, summarizeChanges } from '../summary.ts';
import { type Answers, compareAnswers } from './compare.ts';
import type { Script } from './script.ts';

/** For each side, the answers of each round, in the order of the requests. */
export type Replayed = Record<Side, Answers[]>;

export function replayEvidence({ file, requests }: Script, { base, head }: Replayed): ClassedEntry[] {
  const entries = requests.flatMap(({ label, line }, index) =>
    compareAnswers(answersTo(index, base), answersTo(index, head)).map(({ class: kind, path, reason }) => ({
      class: kind,
      where: clip(`${label} ${path}`.trimEnd(), 400),
      reason: clip(reason, 600),
      file,
      line,
    })),
  );
  // A recording has the same request many times.
  return [...new Map(entries.map((entry) => [`${entry.where} ${entry.reason}`, entry])).values()];
}

export function replayResult(script: Script, replayed: Replayed, commits: Record<Side, string>): VerifierResult {
  const { requests, foreign } = script;
  const refused = requests.filter((_, index) => !answersTo(index, replayed.base).some(isSuccess));
  const summary = summarizeChanges(replayEvidence(script, replayed), 'No change in the answers.');
  const unseen = unseenOperations(script, replayed);
  const isVacuous = refused.length === requests.length && summary.outcome === 'PASS';
  const outcome = isVacuous || (unseen.length > 0 && summary.outcome === 'PASS') ? 'UNSURE' : summary.outcome;
  const detail = isVacuous
    ? 'No request succeeded on the base, so there was little to compare. Check their paths and credentials.'
    : [
        `Replayed ${count(requests.length, 'request')}${foreign.length > 0 ? `, and none of those to ${listOf(foreign)}` : ''}.`,
        summary.detail,
        ...(unseen.length > 0
          ? [`Both sides only deny or fail ${listOf(unseen)}: check the credentials and the data.`]
          : []),
      ].join(' ');
  const notes = [
    refused.length > 0 && `No success on the base to compare with: ${listOf(refused.map(({ label }) => label))}`,
    foreign.length > 0 && `Not sent, since they are for another address: the requests to ${listOf(foreign)}`,
  ].filter((note) => note !== false);
  const { base, head } = commits;
  const verdict = makeVerdict('api', {
    outcome,
    detail,
    evidence: summary.evidence,
    vacuous: isVacuous || undefined,
    base,
    head,
  });
  return {
    verdict: { ...verdict, replayed: requests.length },
    report: [...summary.listing, ...notes, `${outcome}: ${detail}`],
  };
}

/** A change to one of these would not show. A request that is meant to be denied has a sibling that gets through. */
function unseenOperations({ requests }: Script, { base, head }: Replayed): string[] {
  const isShut = (answer: Answers[number]): boolean =>
    answer === undefined || answer.status === 401 || answer.status === 403 || answer.status >= 500;
  const seen = requests.filter((_, index) => !answersTo(index, [...base, ...head]).every(isShut));
  const labels = new Set(requests.map(({ label }) => label));
  for (const { label } of seen) labels.delete(label);
  return [...labels];
}

function answersTo(index: number, rounds: readonly Answers[]): Answers {
  return rounds.map((answers) => answers[index]);
}

/** A redirect is most often the way to a sign-in page. */
function isSuccess(answer: Answers[number]): boolean {
  return answer !== undefined && answer.status < 300;
}
