import { openIntents, subjectOf } from '../../../core/decide/entries.ts';
import { sameSubject } from '../../../core/decide/subject.ts';
import { lineOf } from '../../../core/ledger/line.ts';
import { PermitError } from '../../../core/model/errors.ts';
import type { BodyOf } from '../../../core/model/record.ts';
import { leaveTrain } from '../apply/train.ts';
import { isOnTrain } from '../decide/train.ts';
import { lacksOnlyUpdate } from '../decide/visits.ts';
import { type JudgedRequest, record, type Session } from './session.ts';

/** Holds a merge request's intent against its newest judgement. True while it is on the merge train and may stay. */
export async function reviewIntent(session: Session, { request, judgement }: JudgedRequest): Promise<boolean> {
  const { verification } = judgement;
  const isReady = verification.decision === 'ready';
  const place = openIntents(session.ledger.records).find(
    ({ body }) => body.mr === request.iid && isOnTrain(request, body.train),
  );
  // The train tests it with all that merges ahead of it, so a target that moves is no reason to leave.
  const stands = session.policy.mode === 'enforce' && (isReady || lacksOnlyUpdate(verification));
  if (place && stands && sameSubject(place.body, subjectOf(judgement))) return true;
  if (request.state === 'opened' && (place || !isReady)) await abandonIntents(session, request.iid);
  return false;
}

/** Closes a merge request's open intents, except one that says exactly what is intended now. It leaves the train first. */
export async function abandonIntents(
  session: Session,
  mr: number,
  {
    except,
    reason = 'the merge request or its decision changed',
  }: { except?: BodyOf<'merge_intent'>; reason?: string } = {},
): Promise<void> {
  const { project, report } = session;
  for (const intent of openIntents(session.ledger.records)) {
    if (intent.body.mr !== mr || (except && lineOf(intent.body) === lineOf(except))) continue;
    const outcome = report.dryRun ? intent.body.train && 'left' : await leaveTrain(project, intent);
    if (outcome === 'left') report.actions.push({ action: 'leave_train', mr });
    if (outcome === 'late')
      throw new PermitError(
        'GITLAB_FAILED',
        `The merge train took it before it could be stopped: ${reason}. Review it.`,
      );
    await record(session, { type: 'merge_abandoned', body: { mr, intent: intent.seq, reason } });
  }
}
