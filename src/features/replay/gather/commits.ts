import { needsOf } from '../../../core/claims/index.ts';
import { identify } from '../../../core/decide/identity.ts';
import { withStandingClaims } from '../../../core/decide/standing-claims.ts';
import { readClaims } from '../../../core/formats/claims-section.ts';
import { isUnreadManifest, manifestKind } from '../../../core/formats/manifests/names.ts';
import { type FileChange, touchedPaths } from '../../../core/model/change.ts';
import { hasCode } from '../../../core/model/errors.ts';
import type { ManifestFile } from '../../../core/model/manifest.ts';
import type { Pushers, RequestFacts } from '../../../core/model/request.ts';
import { noReports } from '../../../core/model/snapshot.ts';
import { shortSha } from '../../../core/model/words.ts';
import { categorizer } from '../../../core/policy/categories.ts';
import type { Policy } from '../../../core/policy/schema.ts';
import { recentCodeChanges } from '../../../core/risk/budget.ts';
import { addedLines, isCodePath } from '../../../core/risk/size.ts';
import { followPipelineFiles } from '../../../io/gather/pipeline-files.ts';
import { readCodeSizes } from '../../../io/gather/recent-sizes.ts';
import { readChangesOfEach } from '../../../io/git/changes.ts';
import { commitTitle, type Landing } from '../../../io/git/history.ts';
import { manifestsAt } from '../../../io/git/manifests.ts';
import type { Repository } from '../../../io/git/repository.ts';
import { recompute } from '../../../verifiers/recompute.ts';
import { supposing } from '../decide/suppose.ts';
import type { Past } from '../model.ts';
import { authorAccounts } from './authors.ts';
import { withDiffs } from './batches.ts';
import { revertFinder } from './reverts.ts';

const NO_CI = { reports: noReports((name) => `a git repository holds no ${name}`) };

/** Each first-parent commit as if it had been a merge request. */
export async function* pastCommits(
  repo: Repository,
  landings: readonly Landing[],
  policy: Policy,
): AsyncGenerator<Past> {
  const [suppose, accountOf, findRevert] = [supposing(policy), authorAccounts(policy), revertFinder(repo, landings)];
  const pipelineFilesOf = followPipelineFiles(repo);
  let manifests: Map<string, ManifestFile> | undefined;
  const categoryOf = categorizer(policy);
  const isCode = (path: string): boolean => isCodePath(path, categoryOf);
  const sizes = await sizesBefore(repo, landings[0], policy);
  let position = -1;
  for await (const [landing, changes] of withDiffs(landings, (commits) => readChangesOfEach(repo, commits))) {
    position++;
    const { commit, parents, brought, message } = landing;
    if (changes instanceof Error) {
      manifests = undefined;
      sizes.push(undefined);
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
    const recentSizes = recentCodeChanges(sizes, (size) => size !== undefined).map(Number);
    sizes.push(base && touchedPaths(changes).some(isCode) ? addedLines(changes, isCode) : undefined);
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
        recentSizes,
      },
      revert: await findRevert({ mr, head, commit, position, changes }),
    };
  }
}

/** What the first changes are ranked among. Where that cannot be read, they have a short history. */
async function sizesBefore(
  repo: Repository,
  first: Landing | undefined,
  policy: Policy,
): Promise<(number | undefined)[]> {
  const parent = first?.parents[0];
  if (!parent) return [];
  return readCodeSizes(repo, parent, policy).catch((error) => {
    if (hasCode(error, 'GIT_FAILED')) return [];
    throw error;
  });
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

/** Carrying the manifests from commit to commit spares a listing of the whole tree at each. */
function follow(manifests: Map<string, ManifestFile>, changes: readonly FileChange[]): Map<string, ManifestFile> {
  for (const { oldPath } of changes) manifests.delete(oldPath);
  for (const { path, after, asManifest } of changes)
    if (after !== undefined && isManifest(path))
      manifests.set(path, { text: after, manifest: asManifest?.manifest?.after });
  return manifests;
}

function unchanged(
  manifests: ReadonlyMap<string, ManifestFile>,
  changes: readonly FileChange[],
): Map<string, ManifestFile> {
  const touched = new Set(touchedPaths(changes));
  const matters = [...touched].some((path) => manifestKind(path) || isUnreadManifest(path));
  return new Map(matters ? [...manifests].filter(([path]) => !touched.has(path)) : []);
}
