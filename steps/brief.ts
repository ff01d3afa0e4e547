import { repairOf } from './lib/scratch.ts';
import type { FlowSession } from './lib/session.ts';

/** The task for the model, exactly as the diagnose step left it. */
export function briefStep(session: FlowSession): string {
  return repairOf(session).brief;
}
