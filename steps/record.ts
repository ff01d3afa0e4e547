import { subjectOf } from '../src/core/decide/entries.ts';
import { submitToInbox } from '../src/io/inbox/submit.ts';
import { readText } from '../src/io/system/files.ts';
import { whyMoved, whyNoGate } from './lib/gate.ts';
import { post } from './lib/notes.ts';
import { renderApproved, renderNotApproved } from './lib/render-notes.ts';
import { findParties, review } from './lib/review.ts';
import { leave, readScratch } from './lib/scratch.ts';
import { type FlowSession, iidOf } from './lib/session.ts';
import { readShown } from './lib/shown-line.ts';
import { wakeExecutor } from './lib/wake-executor.ts';

/** A new note each time, so that the people on the merge request hear of it. */
const NOTE = 'answer';

/** Records the owner's approval, if the merge request is still what the gate showed. `file` holds the gate's lines. */
export async function recordStep(session: FlowSession, file = ''): Promise<'recorded' | 'refused'> {
  const shown = readShown(await readText(file));
  return session.withProject(async (project) => {
    const refuse = (why: string): Promise<'refused'> =>
      post(project, session, NOTE, renderNotApproved(why, session)).then(() => 'refused');
    if (!shown) return refuse('the gate did not show the whole report');

    const [{ advised, policy }, parties] = await Promise.all([
      review(project, iidOf(session)),
      findParties(project, session),
    ]);
    const why = whyMoved(shown, advised) ?? whyNoGate(advised, parties);
    if (why || !parties.owner) return refuse(why ?? 'no person started this session');

    const { id, username } = parties.owner;
    await submitToInbox(project, {
      type: 'approval',
      ...subjectOf(advised),
      guards: advised.guardKeys,
      approver: { id, username },
      nonce: session.id,
    });
    leave(session, { approved: { approver: username, head: shown.head, observing: policy.mode === 'observe' } });
    return 'recorded';
  });
}

export function handOffStep(session: FlowSession): Promise<'queued'> {
  const { approved } = readScratch(session);
  return session.withProject(async (project) => {
    if (approved)
      await post(project, session, NOTE, renderApproved(approved.approver, approved.head, approved.observing));
    await wakeExecutor(project, iidOf(session));
    return 'queued' as const;
  });
}

/** The text of a Modify answer goes to the model's history, where no step can read it. */
export function declinedStep(session: FlowSession): Promise<'told'> {
  const why = 'the answer at the gate was not Approve. A change asked for there reaches no agent, so ask for it here';
  return session.withProject(async (project) => {
    await post(project, session, NOTE, renderNotApproved(why, session));
    return 'told' as const;
  });
}
