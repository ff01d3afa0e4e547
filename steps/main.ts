import { hasCode, messageOf } from '../src/core/model/errors.ts';
import { ExitCode } from '../src/core/model/exit-codes.ts';
import { runStep, STEP_NAMES } from './lib/run-step.ts';

const [name = '--help', argument] = process.argv.slice(2);

// A router compares the whole output with its routes, so standard output holds the step's answer and nothing else.
try {
  const usage = `Usage: node steps.mjs ${STEP_NAMES.join('|')}\nThe steps of Permit Gate's Duo flows, run by a flow's job.`;
  console.log(name === '--help' ? usage : await runStep(name, argument));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = hasCode(error, 'USAGE') ? ExitCode.usage : ExitCode.broken;
}
