import { openIntents } from '../../../core/decide/entries.ts';
import { PermitError } from '../../../core/model/errors.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { ifAllowed } from '../../../io/gitlab/client.ts';
import { showMergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { cancelAutoMerge } from '../../../io/gitlab/merging.ts';
import type { ProjectRef } from '../../../io/gitlab/projects.ts';
import { isOnTrain } from '../decide/train.ts';
import { errorOf, isPlainNo, ownWords } from './merge.ts';

type Intent = LedgerRecord<'merge_intent'>;

/** Takes back the place that an intent took, and never a person's. `late`: GitLab has begun to merge it. */
export async function leaveTrain(
  project: ProjectRef,
  { body }: { body: Pick<Intent['body'], 'mr' | 'train'> },
): Promise<'left' | 'absent' | 'late'> {
  const isLate = (state?: string): boolean => state === 'merged' || state === 'locked';
  const before = body.train && (await ifAllowed(showMergeRequest(project, body.mr)));
  if (!before || !isOnTrain(before, body.train)) return isLate(before?.state) ? 'late' : 'absent';

  const error = await errorOf(cancelAutoMerge(project, body.mr));
  const after = await showMergeRequest(project, body.mr);
  if (!isOnTrain(after, body.train)) return isLate(after.state) ? 'late' : 'left';
  const said = isPlainNo(error) && ownWords(error) ? ` (${ownWords(error)})` : '';
  throw new PermitError(
    'GITLAB_FAILED',
    `!${body.mr} should not merge, but GitLab has kept it on the merge train${said}. Take it off by hand.`,
    { cause: error },
  );
}

/** A train goes on merging whatever the ledger says, so whatever stops merging has to clear it. One failure spares no other. */
export async function clearTrains(
  project: ProjectRef,
  records: readonly LedgerRecord[],
  isMeant: (intent: Intent) => boolean = () => true,
): Promise<number[]> {
  const left: number[] = [];
  const errors: unknown[] = [];
  // From the back, since taking one off restarts the pipelines of all behind it.
  for (const intent of openIntents(records).filter(isMeant).reverse()) {
    if ((await leaveTrain(project, intent).catch((error: unknown) => errors.push(error))) === 'left')
      left.push(intent.body.mr);
  }
  if (errors.length > 0) throw errors[0];
  return left;
}
