import * as z from 'zod';
import { changeInputs, optionalText, READS_FILES, RUNS_COMMANDS, type Tool, tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { flakyRunsNeeded, RunsQuestion } from './modes/runs-needed.ts';
import { FlakySettings } from './settings.ts';

const flakyOverrides = overridesOf(FlakySettings.omit({ quarantined: true }));
const { maxRuns: _maxRuns, runs: _runs, looks: _looks, ...bisectOverrides } = flakyOverrides;

export default [
  verifierTool('flaky', {
    name: 'verify_flaky',
    title: 'Check a flaky test fix (runs commands)',
    description: `Says whether a change fixes a flaky test, from runs on base and head. Behind the claim flaky_fixed.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({ ...flakyOverrides, ...changeInputs }),
    run: async (input, context) => (await import('./run.ts')).verdictFlaky(input, context),
  }),
  verifierTool('flaky', {
    name: 'bisect_flaky',
    title: 'Find where a test became flaky (runs commands)',
    description: `Finds the commit between base and head since which a test is flaky. FAIL names that commit.`,
    annotations: RUNS_COMMANDS,
    input: z.strictObject({
      ...bisectOverrides,
      ...changeInputs,
      head: optionalText('A revision where the test is flaky. Default: HEAD.'),
    }),
    run: async (input, context) => (await import('./modes/bisect.ts')).bisectFlaky(input, context),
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
] satisfies Tool[];
