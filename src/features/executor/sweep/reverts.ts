import { callsItselfRevert, namesMerge, REVERT_WORDS, undoes } from '../../../core/decide/reverts.ts';
import { ofType } from '../../../core/model/record.ts';
import { readChanges } from '../../../io/git/changes.ts';
import { git, type Repository } from '../../../io/git/repository.ts';
import { isAncestor } from '../../../io/git/revisions.ts';
import { record, type Session } from './session.ts';

const LOOK_BACK_MS = 180 * 86_400_000;

/** Demotes for each of the last half year's merges that a revert on the default branch undoes. */
export async function recordReverts(session: Session): Promise<void> {
  const { project, ledger, tip } = session;
  const { repo, defaultBranch } = project;
  const since = Date.now() - LOOK_BACK_MS;
  const reverted = new Set(ofType(ledger.records, 'revert').map(({ body }) => body.merge));
  const merges = ofType(ledger.records, 'merge').filter(
    ({ seq, time, body }) => !reverted.has(seq) && body.target === defaultBranch && Date.parse(time) > since,
  );
  if (merges.length === 0) return;

  const range = [`--since=${new Date(since).toISOString()}`, tip, '--'];
  const grep = ['--regexp-ignore-case', '--extended-regexp', `--grep=${REVERT_WORDS}`];
  const log = await git(repo, ['log', '-z', '--no-merges', '--format=%H %P%n%B', ...grep, ...range]);
  if (!log) return;
  // A squash under a merge commit is its second parent, and is what `git revert` names.
  const joins = (await git(repo, ['rev-list', '--merges', '--parents', ...range])).split('\n');
  const secondParents = new Map(joins.map((line) => line.split(' ')).map(([commit, , second]) => [commit, second]));
  const known = new Set(ofType(ledger.records, 'revert').map(({ body }) => body.commit));
  let paths: Map<string, string[]> | undefined;
  for (const entry of log.split('\0').filter(Boolean)) {
    const [commit = '', parent] = entry.slice(0, entry.indexOf('\n')).split(' ');
    if (!parent) continue;
    const standing = merges.filter(({ seq }) => !reverted.has(seq));
    let suspects = standing.filter((one) => namesMerge(entry, one, secondParents.get(one.body.commit)));
    const isUnnamed = suspects.length === 0 && !known.has(commit) && callsItselfRevert(entry.split('\n')[1] ?? '');
    if (isUnnamed) {
      paths ??= await pathsByCommit(repo, range);
      const touched = new Set(paths.get(commit));
      suspects = standing.filter(({ body }) => paths?.get(body.commit)?.every((path) => touched.has(path))).reverse();
    }
    for (const merge of suspects) {
      const { mr, head, commit: landed, agent, categories, verification } = merge.body;
      if (!(await isAncestor(repo, landed, commit))) continue;
      const base = ofType(ledger.records, 'verification').find(({ seq }) => seq === verification)?.body.base;
      const merged = await readChanges(
        repo,
        merge.body.onto ?? (landed === head && base ? base : `${landed}^`),
        landed,
      );
      const taken = await readChanges(repo, `${commit}^`, commit);
      // With no name to go by, the commit must also do little else, or it may be meant for other work in those files.
      if (!undoes(taken, merged) || (isUnnamed && !undoes(merged, taken))) continue;
      reverted.add(merge.seq);
      // It has been demoted for this merge already, or pardoned.
      const isSettled = ofType(ledger.records, 'breakage').some(({ body }) => body.merge === merge.seq);
      await record(session, {
        type: 'revert',
        body: { mr, merge: merge.seq, commit, agent, categories: isSettled ? [] : categories.map(({ name }) => name) },
      });
      if (isUnnamed) break;
    }
  }
}

/** What each commit changed against its first parent. It needs no file's content. */
async function pathsByCommit(repo: Repository, range: readonly string[]): Promise<Map<string, string[]>> {
  const log = await git(repo, ['log', '-m', '--name-only', '--no-renames', '--format=%x00%H', ...range]);
  const commits = log.split('\0').map((entry) => entry.split('\n').filter(Boolean));
  // A merge is listed once for each parent, the first one first.
  return new Map(commits.reverse().map(([commit = '', ...paths]) => [commit, paths]));
}
