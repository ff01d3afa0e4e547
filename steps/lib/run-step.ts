import { mkdirSync } from 'node:fs';
import { messageOf, PermitError } from '../../src/core/model/errors.ts';
import { briefStep } from '../brief.ts';
import { checkStep } from '../check.ts';
import { commitStep } from '../commit.ts';
import { declinedStep } from '../declined.ts';
import { diagnoseStep } from '../diagnose.ts';
import { failedStep } from '../failed.ts';
import { handOffStep } from '../handoff.ts';
import { recordStep } from '../record.ts';
import { reportStep } from '../report.ts';
import { verdictsStep } from '../verdicts.ts';
import { verifyStep } from '../verify.ts';
import { leave } from './scratch.ts';
import { type FlowSession, openSession } from './session.ts';

const STEPS = new Map<string, (session: FlowSession, argument?: string) => string | Promise<string>>([
  ['verify', verifyStep],
  ['report', reportStep],
  ['check', checkStep],
  ['record', recordStep],
  ['handoff', handOffStep],
  ['declined', declinedStep],
  ['verdicts', verdictsStep],
  ['diagnose', diagnoseStep],
  ['brief', briefStep],
  ['commit', commitStep],
  ['failed', failedStep],
]);

export const STEP_NAMES = [...STEPS.keys()];

/** Runs one step of a flow in this process, and returns all that it should print. */
export async function runStep(name: string, argument?: string): Promise<string> {
  const step = STEPS.get(name);
  if (!step)
    throw new PermitError(
      'USAGE',
      `There is no step ${name}. The flow and steps.mjs may be of different releases: run permit init and permit catalog install.`,
    );
  const session = openSession(process.env);
  // The sandbox points TMPDIR at a directory that need not exist.
  mkdirSync(session.dir, { recursive: true });
  process.env.TMPDIR = session.dir;
  if (step !== failedStep) leave(session, { step: name });
  try {
    return await step(session, argument);
  } catch (error) {
    leave(session, { error: messageOf(error) });
    throw error;
  }
}
