import { type LedgerRecord, ofType } from '../../../core/model/record.ts';
import { commitTitle, readCommits } from '../../../io/git/history.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { listCommits } from '../../../io/git/revisions.ts';
import type { ReleaseContents } from '../model/release.ts';
import { storiesOf } from '../stories.ts';

/** What `to` holds and `from` does not. Git says what is in the range; the ledger says what each merge rested on. */
export async function gatherRelease(
  repo: Repository,
  records: readonly LedgerRecord[],
  from: string | undefined,
  to: string,
): Promise<ReleaseContents> {
  const range = from ? [to, `^${from}`] : [to];
  const inRange = new Set(await listCommits(repo, range));
  const landed = ofType(records, 'merge').filter(({ body }) => inRange.has(body.commit));
  const merges = storiesOf(records, landed, (commit) => inRange.has(commit));

  const known = new Set(merges.flatMap(({ merge, revert }) => [merge.body.commit, revert?.body.commit]));
  for (const { merge, verification } of merges) {
    // A fast-forward puts all the commits of a merge request on the branch.
    if (merge.body.commit !== merge.body.head || !verification) continue;
    const own = await listCommits(repo, ['--ignore-missing', merge.body.head, `^${verification.body.base}`]);
    for (const commit of own) known.add(commit);
  }
  const others = (await readCommits(repo, ['--first-parent', '--reverse', ...range]))
    .filter(({ commit }) => !known.has(commit))
    .map(({ commit, message }) => ({ commit, subject: commitTitle(message) }));
  return { merges, others };
}
