import { PermitError } from '../src/core/model/errors.ts';
import { readHandover, whyNoHandover } from './lib/handover.ts';
import { closeGate, ownNote, post } from './lib/notes.ts';
import { renderNoGate } from './lib/render-notes.ts';
import type { FlowSession } from './lib/session.ts';
import { readShown } from './lib/shown-line.ts';

const NOTE = 'no-gate';
const CHANGED =
  "GitLab's flow engine changed the lines that the gate was to show, most likely because a title or a name in them looks like a secret";

/** Nobody is asked at a gate whose answer `record` would refuse. `file` holds the gate's lines as the engine kept them. */
export async function checkStep(session: FlowSession, file = ''): Promise<'intact' | 'no_gate'> {
  const result = await readHandover(file);
  if (result !== undefined && readShown(result)) return 'intact';
  if (result?.startsWith('Exit code: 0\n') === false)
    throw new PermitError('UNREADABLE', 'The step that prints the report crashed.');
  return session.withProject(async (project) => {
    const earlier = ownNote(session, NOTE, await closeGate(project, session));
    await post(project, session, NOTE, renderNoGate(result ? CHANGED : whyNoHandover(file), session), earlier);
    return 'no_gate' as const;
  });
}
