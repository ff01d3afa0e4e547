import { hasCode, PermitError } from '../src/core/model/errors.ts';
import type { DecisionWord } from '../src/core/model/verification.ts';
import { isListed } from '../src/core/policy/fields.ts';
import type { Project } from '../src/io/gather/project.ts';
import { listInbox } from '../src/io/inbox/list.ts';
import { submitToInbox } from '../src/io/inbox/submit.ts';
import { gateOffer, occasionOf, shownOf } from './lib/gate.ts';
import type { GateOffer } from './lib/model.ts';
import { ADVICE_NOTE, ownNote, post } from './lib/notes.ts';
import { renderGate } from './lib/render-gate.ts';
import { renderAdviceNote } from './lib/render-notes.ts';
import { type FlowReview, findParties, review } from './lib/review.ts';
import { leave } from './lib/scratch.ts';
import type { FlowSession } from './lib/session.ts';

/** The last two are `needs_approval` with no gate: one is on its way already, or this session cannot give it. */
export type VerifyWord = DecisionWord | 'pending' | 'ask_elsewhere';

const WORDS = { open: 'needs_approval', pending: 'pending', closed: 'ask_elsewhere' } as const;

/** Verifies, tells the executor and the merge request, and says where the flow goes next. */
export async function verifyStep(session: FlowSession): Promise<VerifyWord> {
  const { iid } = session;
  if (iid === undefined) return 'skip';
  return session.withProject(async (project) => {
    // Before the ledger, or an approval that the executor moves from one to the other would be seen in neither.
    const inbox = (await listInbox(project)).flatMap(({ entry }) => entry ?? []);
    const [reviewed, parties] = await Promise.all([review(project, iid), findParties(project, session)]);
    const { policy, advised, notes } = reviewed;
    const { decision } = advised.verification;
    const earlier = ownNote(session, ADVICE_NOTE, notes, policy);
    if (decision === 'skip' && !session.addressed) return 'skip';

    const occasion = occasionOf(advised);
    const stamp = `\n\n<!-- occasion ${occasion} -->`;
    const isTrusted = !parties.account || isListed(policy.trust.flowAccounts, parties.account);
    const isKnown = earlier?.body.trimEnd().endsWith(stamp);
    const delivery = isKnown ? 'repeat' : isTrusted ? await deliver(project, session, reviewed, occasion) : 'withheld';
    if (delivery === 'repeat' && session.byPipeline) return 'skip';

    let offer: GateOffer | undefined;
    if (decision === 'needs_approval') {
      offer =
        delivery instanceof PermitError
          ? {
              state: 'closed',
              why: `the flow cannot reach the executor's inbox. ${delivery.message.replace(/\.$/, '')}`,
            }
          : gateOffer(advised, parties, inbox);
    }
    const body = renderAdviceNote(advised, policy.approvals.via, session, offer);
    await post(project, session, ADVICE_NOTE, delivery instanceof PermitError ? body : body + stamp, earlier);
    if (offer?.state === 'open') leave(session, { gate: renderGate(advised, shownOf(advised)) });
    return offer ? WORDS[offer.state] : decision;
  });
}

/**
 * Hands the executor the claims as they read now, so that editing a false one later hides nothing.
 * The push also settles which of two sessions for one occasion goes on. A refusal is returned.
 */
async function deliver(
  project: Project,
  { id }: FlowSession,
  { request, advised }: FlowReview,
  nonce: string,
): Promise<'first' | 'repeat' | 'withheld' | PermitError> {
  if (advised.verification.decision === 'skip' || advised.facts.request?.preparing) return 'withheld';
  const { iid: mr, target_branch: target, description: claims, draft } = request;
  const entry = { type: 'verification', mr, head: advised.verification.head, target, claims, draft, nonce } as const;
  try {
    return (await submitToInbox(project, entry, `session ${id}`)).first ? 'first' : 'repeat';
  } catch (error) {
    if (!hasCode(error, 'FORBIDDEN')) throw error;
    return error;
  }
}
