import type { RunContext } from '../../../core/model/verdict.ts';
import { categorizer } from '../../../core/policy/categories.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { isCodePath } from '../../../core/risk/size.ts';
import { readLinesOfEach } from '../../../io/git/changes.ts';
import { commitTitle, type Landing } from '../../../io/git/history.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { type LaterFixes, startBlame } from '../decide/blame.ts';
import { withDiffs } from './batches.ts';

/** `partOf` names the change of each commit that was fast-forwarded along with others. */
export async function findLaterFixes(
  { repo, landings, policy }: { repo: Repository; landings: readonly Landing[]; policy: Policy },
  partOf: ReadonlyMap<string, string>,
  { signal, onProgress }: RunContext,
): Promise<LaterFixes> {
  const categoryOf = categorizer(policy);
  const blame = startBlame((path) => isCodePath(path, categoryOf));
  let done = 0;
  for await (const [{ commit, message, time }, diff] of withDiffs(landings, (each) => readLinesOfEach(repo, each))) {
    signal?.throwIfAborted();
    const files = diff instanceof Error ? undefined : diff;
    blame.add({ commit, change: partOf.get(commit) ?? commit, title: commitTitle(message), time, files });
    onProgress?.({ message: 'Looking for later fixes', done: ++done, total: landings.length });
  }
  return blame.finish();
}
