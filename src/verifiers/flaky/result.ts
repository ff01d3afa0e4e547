import type { GuardFinding } from '../../core/model/guard.ts';
import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { count, shortSha } from '../../core/model/words.ts';
import { SIDES } from '../running/side.ts';
import { percent } from '../statistics/figures.ts';
import type { Tally } from '../statistics/tally.ts';
import type { Counts, FixStandard, FlakyFinding } from './design.ts';

export interface JudgedFix {
  claim: FixStandard;
  commits: { base: string; head: string };
  counts: Counts;
  finding: FlakyFinding;
  /** The design's own figures. */
  evidence: Record<string, unknown>[];
  guards: GuardFinding[];
  /** What the first failure on each side printed. */
  failures?: string[];
}

const BAR_WIDTH = 30;
const GUARDS_SHOWN = 20;

export function flakyResult(judged: JudgedFix): VerifierResult {
  const { commits, counts, finding, guards, failures = [] } = judged;
  const [outcome, detail] = conclude(judged);
  const evidence = [
    ...SIDES.map((where) => ({ where, ...counts[where] })),
    ...(finding.kind === 'need-more-runs' ? [{ runs_needed: finding.runs }] : []),
    ...judged.evidence,
  ];
  const report = [...describeCounts(commits, counts), ...failures, ...guardLines(guards), '', detail];
  return {
    verdict: makeVerdict('flaky', { outcome, detail, evidence, guards, base: commits.base, head: commits.head }),
    report,
  };
}

export function describeCounts(commits: JudgedFix['commits'], counts: Counts): string[] {
  return SIDES.map((side) => `${side} ${shortSha(commits[side])}  ${failureBar(counts[side])}`);
}

/** The share of runs that failed. A single failure or pass always shows. */
export function failureBar(tally: Tally): string {
  const share = tally.failures / (tally.runs || 1);
  const filled = share === 1 ? BAR_WIDTH : Math.min(Math.ceil(share * BAR_WIDTH), BAR_WIDTH - 1);
  return `${'█'.repeat(filled).padEnd(BAR_WIDTH, '·')}  ${failed(tally)}`;
}

export function failed({ runs, failures }: Tally): string {
  return `failed ${failures} of ${count(runs, 'run')}`;
}

export function claimInWords({ residualRate, confidence }: FixStandard): string {
  return `below ${percent(residualRate)} at ${percent(confidence)} confidence`;
}

function conclude({ claim, counts: { base, head }, finding, guards }: JudgedFix): [Outcome, string] {
  switch (finding.kind) {
    case 'fixed': {
      const label = guards.length > 0 ? 'FIXED BUT TEST WEAKENED' : 'FIXED';
      const next = guards.length > 0 ? '. A person must check the change to the tests' : '';
      return ['PASS', `${label}: residual failure rate ${claimInWords(claim)}${next}`];
    }
    case 'not-fixed':
      return ['FAIL', `NOT FIXED: head ${failed(head)}, base ${failed(base)}`];
    case 'not-reproduced': {
      const next = 'Check that the command runs the flaky test, or lower --residual-rate to look longer';
      return ['UNSURE', `NOT REPRODUCED: base passed all ${count(base.runs, 'run')}. ${next}`];
    }
    case 'always-fails': {
      const next = 'Check that the test exists on base, and install what it needs with --setup';
      return ['BROKEN', `BROKEN: base ${failed(base)}, which is no flake. ${next}`];
    }
    case 'need-more-runs': {
      const more = count(finding.runs - head.runs, 'more run');
      const need =
        finding.lacking === 'head'
          ? `a rate ${claimInWords(claim)} takes ${count(finding.runs, 'run')} of head, so ${more} without a failure`
          : `base ${failed(base)}, and at that rate telling head from it takes ${count(finding.runs, 'run')} a side`;
      return ['UNSURE', `NEED MORE RUNS: ${need}. Raise --max-runs or --runs`];
    }
  }
}

function guardLines(guards: readonly GuardFinding[]): string[] {
  if (guards.length === 0) return [];
  const place = ({ file, line }: GuardFinding): string => [file, line].filter(Boolean).join(':');
  const lines = guards.slice(0, GUARDS_SHOWN).map((guard) => `  ${place(guard)}  ${guard.reason}`);
  const rest = guards.length - lines.length;
  return ['', 'Tests were weakened:', ...lines, ...(rest > 0 ? [`  and ${rest} more`] : [])];
}
