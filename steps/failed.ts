import { closeGate, ownNote, post } from './lib/notes.ts';
import { renderFailure } from './lib/render-notes.ts';
import { readScratch } from './lib/scratch.ts';
import type { FlowSession } from './lib/session.ts';

const CONSEQUENCES: Record<string, string> = {
  verify: 'The verification did not finish, and nothing was approved.',
  report: 'The gate could not be opened, and nothing was approved.',
  check: 'The gate could not be opened, and nothing was approved.',
  record: 'The approval may not have been recorded.',
  handoff: 'The executor may not have been woken. It finds any approval on its next scheduled run.',
  declined: 'Nothing was approved.',
  verdicts: 'The verdicts could not be copied.',
  diagnose: 'The repair did not get started, and nothing was committed.',
  brief: 'The repair did not get started, and nothing was committed.',
  commit: 'The repair did not finish. The branch shows whether its commit was pushed.',
};

const NOTE = 'failure';
const FIRST_STEPS = ['verify', 'verdicts'];

/** Runs after any step that did not print one of its words. What it cannot tell the merge request, it prints. */
export async function failedStep(session: FlowSession): Promise<string> {
  const { step = '', error } = readScratch(session);
  const what = CONSEQUENCES[step] ?? 'A step did not get started, and nothing was approved.';
  const untold = [what, error].filter(Boolean).join(' ');
  const { iid } = session;
  if (iid === undefined) return untold;
  return session
    .withProject(async (project) => {
      // A lasting fault would otherwise add a note for every pipeline.
      const isRoutine = session.byPipeline && FIRST_STEPS.includes(step);
      // What broke the step may break this too, and the failure must still be told.
      const notes = await closeGate(project, session).catch(() => []);
      const earlier = isRoutine ? ownNote(session, NOTE, notes) : undefined;
      await post(project, session, NOTE, renderFailure(what, error, session), earlier);
      return 'told';
    })
    .catch(() => untold);
}
