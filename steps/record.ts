import { subjectOf } from '../src/core/decide/entries.ts';
import { submitToInbox } from '../src/io/inbox/submit.ts';
import { whyMoved, whyNoGate } from './lib/gate.ts';
import { readHandover, whyNoHandover } from './lib/handover.ts';
import { postAnswer } from './lib/notes.ts';
import { renderNotApproved } from './lib/render-notes.ts';
import { findParties, review } from './lib/review.ts';
import { leave } from './lib/scratch.ts';
import { type FlowSession, iidOf } from './lib/session.ts';
import { readShown } from './lib/shown-line.ts';

/** Records the owner's approval, if the merge request is still what the gate showed. `file` holds the gate's lines. */
export async function recordStep(session: FlowSession, file = ''): Promise<'recorded' | 'refused'> {
  const result = await readHandover(file);
  return session.withProject(async (project) => {
    const refuse = (why: string): Promise<'refused'> =>
      postAnswer(project, session, renderNotApproved(why, session)).then(() => 'refused');
    if (result === undefined) return refuse(whyNoHandover(file));
    const shown = readShown(result);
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
