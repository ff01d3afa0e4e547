import { postAnswer } from './lib/notes.ts';
import { renderApproved } from './lib/render-notes.ts';
import { readScratch } from './lib/scratch.ts';
import { type FlowSession, iidOf } from './lib/session.ts';
import { wakeExecutor } from './lib/wake-executor.ts';

export function handOffStep(session: FlowSession): Promise<'queued'> {
  const { approved } = readScratch(session);
  return session.withProject(async (project) => {
    if (approved)
      await postAnswer(project, session, renderApproved(approved.approver, approved.head, approved.observing));
    await wakeExecutor(project, iidOf(session));
    return 'queued' as const;
  });
}
