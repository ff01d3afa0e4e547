import { postAnswer } from './lib/notes.ts';
import { renderNotApproved } from './lib/render-notes.ts';
import type { FlowSession } from './lib/session.ts';

/** Text typed at the gate goes to the model's history, where no step can read it. */
export function declinedStep(session: FlowSession): Promise<'told'> {
  const why = 'the answer at the gate was not Approve. A change asked for there reaches no agent, so ask for it here';
  return session.withProject(async (project) => {
    await postAnswer(project, session, renderNotApproved(why, session));
    return 'told' as const;
  });
}
