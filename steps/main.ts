import { runStep, STEP_NAMES } from '../src/app/flow/index.ts';
import { hasCode, messageOf } from '../src/model/errors.ts';
import { ExitCode } from '../src/model/exit-codes.ts';

const [name = '--help', argument] = process.argv.slice(2);

// A router compares the whole output with its routes, so standard output holds the step's answer and nothing else.
try {
  const usage = `Usage: node steps.mjs ${STEP_NAMES.join('|')}\nThe steps of Permit Gate's Duo flows, run by a flow's job.`;
  console.log(name === '--help' ? usage : await runStep(name, argument));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = hasCode(error, 'USAGE') ? ExitCode.usage : ExitCode.broken;
}
