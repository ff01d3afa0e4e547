import { PermitError } from '../src/core/model/errors.ts';
import { readScratch } from './lib/scratch.ts';
import type { FlowSession } from './lib/session.ts';

/** The lines for the gate, exactly as the verify step left them. */
export function reportStep(session: FlowSession): string {
  const { gate } = readScratch(session);
  if (!gate) throw new PermitError('USAGE', 'The verify step opened no gate in this job. Mention the flow again.');
  return gate;
}
