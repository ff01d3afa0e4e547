import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { count, listOf } from '../../core/model/words.ts';
import { FIX_FINDINGS, type FixFinding } from './claims.ts';
import { diffOf } from './faults/fault.ts';
import type { FaultPlan, Spot } from './plan.ts';
import type { FaultTrial } from './trials.ts';

export interface Findings {
  trials: FaultTrial[];
  fix?: FixFinding;
}

const UNTRIED_LISTED = 10;

export function proofResult(
  plan: FaultPlan,
  { trials, fix }: Findings,
  commits: { base: string; head: string },
): VerifierResult {
  const judged = trials.flatMap(({ fault: index, result }) => {
    const fault = plan.faults[index];
    return fault && result !== 'unbuilt' ? [{ ...fault, result }] : [];
  });
  const entries = judged.toSorted(byPosition).map((fault) => ({
    kind: fault.result === 'survived' ? 'survived' : 'caught',
    file: fault.file,
    line: fault.line,
    fault: diffOf(fault.text, fault),
    timedOut: fault.result === 'timed-out' || undefined,
  }));
  const survivors = entries.filter(({ kind }) => kind === 'survived');
  const evidence = [...survivors, ...entries.filter(({ kind }) => kind === 'caught')];
  const tried = new Set(judged.map(({ place }) => place));
  const untried = plan.places.filter((place) => !tried.has(place)).sort(byPosition);
  const lines = { changed: plan.changedLines, tried: new Set(judged.map(nameOf)).size };
  const unbuilt = trials.length - judged.length;

  const [ofFaults, sentence] = conclude({ faults: judged.length, survivors, unbuilt, lines, untried });
  const outcome = fix === 'refuted' ? 'FAIL' : fix && fix !== 'proven' ? 'UNSURE' : ofFaults;
  const detail = fix ? `Fix ${fix === 'proven' ? '' : 'not '}proven: ${FIX_FINDINGS[fix]}. ${sentence}` : sentence;
  const vacuous = (judged.length === 0 && fix !== 'proven' && fix !== 'refuted') || undefined;
  const verdict = makeVerdict('proof', { outcome, detail, evidence, vacuous, base: commits.base, head: commits.head });
  const report = evidence.flatMap((entry) => [
    `${entry.kind.padEnd(9)} ${nameOf(entry)}${entry.timedOut ? ' (timed out)' : ''}`,
    ...entry.fault.split('\n').flatMap((line) => (entry.kind === 'survived' ? `    ${line}` : [])),
  ]);
  return {
    verdict: { ...verdict, fix, lines, unbuilt, untried: untried.slice(0, UNTRIED_LISTED) },
    report: [...report, ...(report.length > 0 ? [''] : []), `${outcome}: ${detail}`],
  };
}

interface Tally {
  faults: number;
  survivors: Spot[];
  unbuilt: number;
  lines: { changed: number; tried: number };
  untried: Spot[];
}

function conclude({ faults, survivors, unbuilt, lines, untried }: Tally): [Outcome, string] {
  if (faults === 0) {
    if (untried.length === 0) return ['PASS', 'No product code changed, so there is nothing to try.'];
    const cause = unbuilt > 0 ? `None of ${count(unbuilt, 'fault')} got past the build` : 'No fault can be planted';
    return ['UNSURE', `${cause} in ${listed(untried)}, so nothing shows that the change is tested.`];
  }
  const extent = `${count(faults, 'fault')}, tried on ${lines.tried} of ${count(lines.changed, 'changed line')}`;
  if (survivors.length > 0) {
    const next =
      survivors.length === faults
        ? "Check that a test runs these lines, from this checkout's source"
        : 'Add a test that fails with each, or have a person judge it harmless';
    return ['UNSURE', `The tests missed ${survivors.length} of ${extent}: ${listed(survivors)}. ${next}.`];
  }
  const gap = untried.length > 0 ? ` None was tried at ${listed(untried)}, so changes_tested does not hold.` : '';
  return ['PASS', `The tests caught ${faults} of ${extent}.${gap}`];
}

function listed(spots: readonly Spot[]): string {
  return listOf([...new Set(spots.map(nameOf))]);
}

function nameOf({ file, line }: Spot): string {
  return line ? `${file}:${line}` : file;
}

function byPosition(a: Spot, b: Spot): number {
  return a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1;
}
