import { hasCode, messageOf, PermitError } from '../../../core/model/errors.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import type { GitLab } from '../../../io/gitlab/client.ts';
import type { MergeRequest } from '../../../io/gitlab/merge-requests.ts';
import { currentUser } from '../../../io/gitlab/projects.ts';
import { isOnTrain } from '../decide/train.ts';
import { leaveTrain } from './train.ts';

export interface Riders {
  gitlab: GitLab;
  self: Account;
  asRebaser?: GitLab;
}

type Listed = MergeRequest & { project_id: number };

/**
 * Takes the executor's requests off their trains where it can no longer judge them, and says what it did.
 * With no policy there is no ledger to read, so they are known by the account that added them.
 */
export async function clearUnwatched({ gitlab, self, asRebaser }: Riders, open: readonly Listed[]): Promise<string[]> {
  const riding = open.filter((request) => request.merge_when_pipeline_succeeds);
  const rebaser = riding.length > 0 && asRebaser ? await currentUser(asRebaser).catch(() => undefined) : undefined;
  const said: string[] = [];
  for (const request of riding.toSorted((a, b) => b.iid - a.iid)) {
    const train = [self, rebaser].find((account) => isOnTrain(request, account));
    const left = train && leaveTrain({ gitlab, id: request.project_id }, { body: { mr: request.iid, train } });
    const outcome = await left?.catch((error: unknown) => void said.push(`${request.web_url}: ${messageOf(error)}`));
    if (outcome === 'left') said.push(`Took ${request.web_url} off the merge train.`);
  }
  return said;
}

/** A policy that cannot be read, or no longer trusts the executor's key, may have been meant to stop something, and a train would merge it all the same. */
export async function clearIfPolicyRefuses(
  error: unknown,
  riders: Riders,
  listOpen: () => Promise<readonly Listed[]>,
): Promise<never> {
  if (!(error instanceof PermitError && hasCode(error, 'POLICY_INVALID', 'KEY_INVALID'))) throw error;
  const said = await listOpen().then(
    (open) => clearUnwatched(riders, open),
    (failure: unknown) => [`The merge trains could not be cleared: ${messageOf(failure)}`],
  );
  throw new PermitError(error.code, [messageOf(error), ...said].join(' '), { cause: error });
}
