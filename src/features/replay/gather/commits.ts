import { needsOf } from '../../../core/claims/index.ts';
import { identify } from '../../../core/decide/identity.ts';
import { withStandingClaims } from '../../../core/decide/standing-claims.ts';
import { readClaims } from '../../../core/formats/claims-section.ts';
import { isUnreadManifest, manifestKind } from '../../../core/formats/manifests/names.ts';
import { type FileChange, touchedPaths } from '../../../core/model/change.ts';
import { hasCode } from '../../../core/model/errors.ts';
import type { Pushers, RequestFacts } from '../../../core/model/request.ts';
import { noReports } from '../../../core/model/snapshot.ts';
import { shortSha } from '../../../core/model/words.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { followPipelineFiles } from '../../../io/gather/pipeline-files.ts';
import { readChangesOfEach } from '../../../io/git/changes.ts';
import { commitTitle, type Landing } from '../../../io/git/history.ts';
import { listFiles, readTexts } from '../../../io/git/objects.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { recompute } from '../../../verifiers/recompute.ts';
import { supposing } from '../decide/suppose.ts';
import type { Past } from '../model.ts';
import { authorAccounts } from './authors.ts';
import { revertFinder } from './reverts.ts';

/** Enough to make the cost of starting git small, and few enough to hold both sides of their files in memory. */
const BATCH = 100;
const NO_CI = { reports: noReports((name) => `a git repository holds no ${name}`) };

/** Each first-parent commit as if it had been a merge request. */
export async function* pastCommits(
  repo: Repository,
  landings: readonly Landing[],
  policy: Policy,
): AsyncGenerator<Past> {
  const [suppose, accountOf, findRevert] = [supposing(policy), authorAccounts(policy), revertFinder(repo, landings)];
  const pipelineFilesOf = followPipelineFiles(repo);
  let manifests: Map<string, string> | undefined;
  let position = -1;
  for await (const [landing, changes] of withChanges(repo, landings)) {
    position++;
    const { commit, parents, brought, message } = landing;
    if (changes instanceof Error) {
      manifests = undefined;
      yield { change: shortSha(commit), reason: changes.message };
      continue;
    }
    manifests = manifests ? follow(manifests, changes) : await manifestsAt(repo, commit);

    // The author of a merge commit only pressed the button.
    const work = brought.filter((one) => one.parents.length < 2);
    const { author } = work[0] ?? landing;
    const pushers = {
      ofHead: accountOf(author),
      accounts: [...new Map(work.map((one) => [one.author.name, accountOf(one.author)])).values()],
    };
    const written =
      [landing, ...brought.slice(0, 1)].map((one) => readClaims(one.message).claims).find(({ length }) => length > 0) ??
      [];
    const { agent = '' } = identify(pushers, policy, written.length > 0);
    const claims = suppose(withStandingClaims(written, policy.agents[agent]?.standingClaims ?? []), changes);
    const [base = '', head = commit] = parents;
    const wanted = new Set(needsOf(base ? claims : []).flatMap(({ verifier }) => verifier ?? []));
    const verdicts = await recompute(wanted, { repo, base, head: commit, tree: commit, dirty: false }, policy);
    const pipelineFiles = base ? await pipelineFilesOf(base, commit, changes) : undefined;
    const mr = Number(/^See merge request \S*!(\d+)$/m.exec(message)?.[1]) || undefined;
    const request = asRequest(landing, position, pushers);
    yield {
      commit,
      mr,
      author: author.name,
      mergedAt: request.createdAt,
      pusherAssumed: true,
      position,
      snapshot: {
        base,
        head: commit,
        dirty: false,
        claims,
        changes,
        manifests: unchanged(manifests, changes),
        onHead: NO_CI,
        onBase: NO_CI,
        verdicts,
        notices: [],
        request,
        pipelineFiles,
      },
      revert: await findRevert({ mr, head, commit, position, changes }),
    };
  }
}

/** Git reads one batch ahead. A batch that it cannot read is halved, until the commit at fault stands alone. */
async function* withChanges(
  repo: Repository,
  landings: readonly Landing[],
  size = BATCH,
): AsyncGenerator<[Landing, FileChange[] | Error]> {
  const read = (start: number): Promise<FileChange[][] | Error> => {
    const pairs = landings.slice(start, start + size).map(({ commit, parents: [parent] }) => ({ commit, parent }));
    return readChangesOfEach(repo, pairs).catch((error: Error) => error);
  };
  let ahead: ReturnType<typeof read> | undefined;
  for (let start = 0; start < landings.length; start += size) {
    const batch = landings.slice(start, start + size);
    const diffs = await (ahead ?? read(start));
    if (diffs instanceof Error && !hasCode(diffs, 'TOO_LARGE', 'GIT_FAILED')) throw diffs;
    ahead = start + size < landings.length ? read(start + size) : undefined;
    if (diffs instanceof Error && batch.length > 1) yield* withChanges(repo, batch, Math.ceil(batch.length / 2));
    else for (const [index, one] of batch.entries()) yield [one, diffs instanceof Error ? diffs : (diffs[index] ?? [])];
  }
}

function asRequest(
  landing: Landing,
  position: number,
  pushers: Required<Pick<Pushers, 'ofHead' | 'accounts'>>,
): RequestFacts {
  const time = new Date(landing.time).toISOString();
  return {
    iid: position + 1,
    title: commitTitle(landing.message),
    url: '',
    open: true,
    draft: false,
    preparing: false,
    target: '',
    defaultBranch: '',
    createdAt: time,
    pushedAt: time,
    firstHead: true,
    behind: false,
    overlap: [],
    author: pushers.ofHead,
    writer: pushers.ofHead,
    pushers,
    approvals: [],
  };
}

function isManifest(path: string): boolean {
  return manifestKind(path)?.role === 'manifest';
}

async function manifestsAt(repo: Repository, commit: string): Promise<Map<string, string>> {
  const files = await listFiles(repo, commit);
  return readTexts(
    repo,
    files.filter(({ path }) => isManifest(path)),
  );
}

/** Carrying the manifests from commit to commit spares a listing of the whole tree at each. */
function follow(manifests: Map<string, string>, changes: readonly FileChange[]): Map<string, string> {
  for (const { oldPath } of changes) manifests.delete(oldPath);
  for (const { path, after } of changes) if (after !== undefined && isManifest(path)) manifests.set(path, after);
  return manifests;
}

function unchanged(manifests: ReadonlyMap<string, string>, changes: readonly FileChange[]): Map<string, string> {
  const touched = new Set(touchedPaths(changes));
  const matters = [...touched].some((path) => manifestKind(path) || isUnreadManifest(path));
  return new Map(matters ? [...manifests].filter(([path]) => !touched.has(path)) : []);
}
