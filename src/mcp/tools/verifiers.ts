import pLimit from 'p-limit';
import * as z from 'zod';
import { type RunContext, Verdict, type VerifierName, type VerifierResult } from '../../core/model/verdict.ts';
import { renderVerifierResult, verdictLine } from '../../core/render/verdict.ts';
import { VerdictValidation, validateVerdict } from '../../features/verdict/validate.ts';
import { flakyRunsNeeded, RunsQuestion } from '../../verifiers/flaky/modes/runs-needed.ts';
import { flakyOverrides, perfOverrides, upgradeOverrides } from '../../verifiers/policy-settings.ts';
import { orBroken } from '../../verifiers/verdict.ts';
import {
  changeInputs,
  DOWNLOADS_PACKAGES,
  optionalText,
  READS_FILES,
  RUNS_COMMANDS,
  type Tool,
  tool,
} from '../tool.ts';

const RUNS = `RUNS SHELL COMMANDS (command and setup) many times in temporary checkouts, with the user's rights and no sandbox. \
It can take minutes. A setting that is left out comes from the default branch's policy.`;

/** The data is cut like the VERDICT line, since a model's context has no room for thousands of findings. */
async function judged(
  verifier: VerifierName,
  run: () => Promise<VerifierResult>,
): Promise<{ data: Verdict; text: string }> {
  const result = await orBroken(verifier, run);
  return { data: JSON.parse(verdictLine(result.verdict).replace('VERDICT', '')), text: renderVerifierResult(result) };
}

const machine = pLimit(1);

/** Two measurements at once would each disturb the other's timings and failure rates. */
function measured(
  verifier: VerifierName,
  context: RunContext,
  run: () => Promise<VerifierResult>,
): ReturnType<typeof judged> {
  if (machine.activeCount > 0) context.onProgress?.({ message: 'Waiting for an earlier measurement' });
  return machine(() => judged(verifier, run));
}

const { maxRuns: _maxRuns, runs: _runs, looks: _looks, ...bisectOverrides } = flakyOverrides;

export const verifierTools: Tool[] = [
  tool({
    name: 'verify_api',
    title: 'Classify API changes',
    description: `Classes each change to an OpenAPI or Swagger contract as breaking (FAIL), additive or cosmetic. Compares two \
files, or every contract that a change touches. Behind the claims no_api_change and no_breaking_api_change.`,
    annotations: READS_FILES,
    input: z.strictObject({
      baseFile: optionalText('The contract before. With headFile, in place of repo, base and head.'),
      headFile: optionalText('The contract after.'),
      ...changeInputs,
    }),
    output: Verdict,
    run: (input, context) =>
      judged('api', async () => (await import('../../verifiers/api/run.ts')).verdictApi(input, context)),
  }),
  tool({
    name: 'verify_i18n',
    title: 'Check translations',
    description: `Checks a translation against its source for keys, placeholders, tags and plural forms, or finds what a change \
made worse in any catalog. Behind the claim translations_valid.`,
    annotations: READS_FILES,
    input: z.strictObject({
      source: optionalText('The catalog in the source language. With target, in place of repo, base and head.'),
      target: optionalText('Its translation.'),
      locale: optionalText("The target's locale. Default: from its path or header."),
      ...changeInputs,
    }),
    output: Verdict,
    run: (input, context) =>
      judged('i18n', async () => (await import('../../verifiers/i18n/run.ts')).verdictI18n(input, context)),
  }),
  tool({
    name: 'verify_upgrade',
    title: 'Check a dependency upgrade (downloads packages)',
    description: `Finds the lines that break with a new version of an npm dependency. DOWNLOADS both versions with npm from the \
project's registry. It installs nothing and runs none of their code. Behind the claim upgrade_safe.`,
    annotations: DOWNLOADS_PACKAGES,
    input: z.strictObject({
      package: optionalText('The one package to judge. Default: every dependency that the change upgrades.'),
      from: optionalText('With package and to: the exact version that the code was written for.'),
      to: optionalText('The exact version to judge, whether or not it is installed.'),
      outdated: z.boolean().optional().describe('Judge each outdated direct dependency against its latest version.'),
      ...changeInputs,
      ...upgradeOverrides,
    }),
    output: Verdict,
    run: (input, context) =>
      judged('upgrade', async () => (await import('../../verifiers/upgrade/run.ts')).verdictUpgrade(input, context)),
  }),
  tool({
    name: 'verify_flaky',
    title: 'Check a flaky test fix (runs commands)',
    description: `Says whether a change fixes a flaky test, from runs on base and head. Behind the claim flaky_fixed. ${RUNS}`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...flakyOverrides, ...changeInputs }),
    output: Verdict,
    run: (input, context) =>
      measured('flaky', context, async () =>
        (await import('../../verifiers/flaky/run.ts')).verdictFlaky(input, context),
      ),
  }),
  tool({
    name: 'verify_perf',
    title: 'Check for a slow-down (runs commands)',
    description: `Says whether a change slows a command down. Behind the claim no_perf_regression. ${RUNS}`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...perfOverrides, ...changeInputs }),
    output: Verdict,
    run: (input, context) =>
      measured('perf', context, async () => (await import('../../verifiers/perf/run.ts')).verdictPerf(input, context)),
  }),
  tool({
    name: 'bisect_flaky',
    title: 'Find where a test became flaky (runs commands)',
    description: `Finds the commit between base and head since which a test is flaky. FAIL names that commit. ${RUNS}`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({
      ...bisectOverrides,
      ...changeInputs,
      head: optionalText('A revision where the test is flaky. Default: HEAD.'),
    }),
    output: Verdict,
    run: (input, context) =>
      measured('flaky', context, async () =>
        (await import('../../verifiers/flaky/modes/bisect.ts')).bisectFlaky(input, context),
      ),
  }),
  tool({
    name: 'flaky_runs_needed',
    title: 'Runs needed to show a fix',
    description: 'Works out how many runs it takes to show that a test fails less often than a rate. Runs nothing.',
    annotations: READS_FILES,
    input: RunsQuestion,
    output: RunsQuestion.extend({ schema: z.literal('permit-runs-needed/1'), runs: z.int(), detail: z.string() }),
    run: async (input) => ({ data: flakyRunsNeeded(input) }),
  }),
  tool({
    name: 'validate_verdict',
    title: 'Validate a verdict',
    description: 'Says whether text keeps the verdict-gate/1 contract, and which verdicts the gate would read in it.',
    annotations: READS_FILES,
    input: z.strictObject({ text: z.string().describe("A job log, a VERDICT line, or a verdict's JSON.") }),
    output: VerdictValidation,
    run: async ({ text }) => ({ data: validateVerdict(text) }),
  }),
];
