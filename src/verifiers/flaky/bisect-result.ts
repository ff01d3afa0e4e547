import { makeVerdict, type Outcome, type VerifierResult } from '../../core/model/verdict.ts';
import { clip, count, shortSha } from '../../core/model/words.ts';
import { percent, rounded } from '../statistics/figures.ts';
import type { Bisection, BisectStep, Probe } from './bisect-run.ts';
import type { FixStandard } from './design.ts';
import { failed, failureBar } from './result.ts';

/** Never a PASS: a search for a flake's origin must not be read as proof of a fix. */
export function bisectResult(bisection: Bisection, claim: FixStandard): VerifierResult {
  const { history, probes, end } = bisection;
  const [outcome, detail] = conclude(bisection, claim);
  const commitAt = (position: number): string | undefined => history.at(position)?.commit;
  const found = end.kind === 'found' ? [{ first_suspect: commitAt(end.first), last_suspect: commitAt(end.last) }] : [];
  const evidence = [
    ...found,
    { design: 'bisect', residual_rate: claim.residualRate, error_rate: rounded(1 - claim.confidence) },
    ...probes.map(({ commit, state, runs, failures }) => ({ commit, state, runs, failures })),
  ];
  const inOrder = history.flatMap(({ commit }) => probes.filter((probe) => probe.commit === commit));
  const rows = inOrder.map((probe) => `${shortSha(probe.commit)}  ${probe.state.padEnd(10)}  ${failureBar(probe)}`);
  const shown = inOrder.find(({ state }) => state === 'flaky') ?? inOrder.at(-1);
  return {
    verdict: makeVerdict('flaky', { outcome, detail, evidence, base: commitAt(0), head: commitAt(-1) }),
    report: [...rows, ...(shown?.firstFailure ?? []), '', detail],
  };
}

function conclude({ history, probes, end }: Bisection, { residualRate, confidence }: FixStandard): [Outcome, string] {
  const head = probes[0] as Probe;
  const name = (position: number): string => {
    const { commit, subject } = history[position] as BisectStep;
    return `${shortSha(commit)} (${clip(subject, 72)})`;
  };
  switch (end.kind) {
    case 'not-reproduced':
      return ['UNSURE', `NOT REPRODUCED: head passed all ${count(head.runs, 'run')}, so there is nothing to look for`];
    case 'head-untestable':
      return ['BROKEN', `BROKEN: head ${failed(head)}, which is no flake. Check --setup, or use git bisect`];
    case 'flaky-at-base':
      return ['UNSURE', `ALREADY FLAKY: the test is flaky at ${name(0)} too. Pass an older --base`];
    case 'found': {
      const odds = `wrong at most ${percent(1 - confidence)} of the time for a flake of ${percent(residualRate)} or more`;
      if (end.first === end.last) return ['FAIL', `FLAKY SINCE ${name(end.last)}; ${odds}`];
      const earliest =
        end.first === 0 ? 'before that no commit tested could pass' : `it may date from ${name(end.first)}`;
      return ['UNSURE', `FLAKY BY ${name(end.last)}: some commits cannot be tested, and ${earliest}; ${odds}`];
    }
  }
}
