import { namesMerge, undoes } from '../../decide/reverts.ts';
import { readChanges } from '../../git/changes.ts';
import { git } from '../../git/repository.ts';
import { isAncestor } from '../../git/revisions.ts';
import { ofType } from '../../model/record.ts';
import { record, type Session } from './session.ts';

const LOOK_BACK_MS = 180 * 86_400_000;

/** Demotes for each of the last half year's merges that a commit on the default branch names and undoes. */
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
  const log = await git(repo, ['log', '-z', '--no-merges', '--format=%H %P%n%B', '--grep=This reverts', ...range]);
  if (!log) return;
  // A squash under a merge commit is its second parent, and is what `git revert` names.
  const joins = (await git(repo, ['rev-list', '--merges', '--parents', ...range])).split('\n');
  const secondParents = new Map(joins.map((line) => line.split(' ')).map(([commit, , second]) => [commit, second]));
  for (const entry of log.split('\0').filter(Boolean)) {
    const [commit = '', parent] = entry.slice(0, entry.indexOf('\n')).split(' ');
    for (const merge of merges.filter(
      (one) => parent && !reverted.has(one.seq) && namesMerge(entry, one, secondParents.get(one.body.commit)),
    )) {
      const { mr, head, commit: landed, agent, categories, verification } = merge.body;
      if (!(await isAncestor(repo, landed, commit))) continue;
      const base = ofType(ledger.records, 'verification').find(({ seq }) => seq === verification)?.body.base;
      const merged = await readChanges(repo, landed === head && base ? base : `${landed}^`, landed);
      if (!undoes(await readChanges(repo, `${commit}^`, commit), merged)) continue;
      reverted.add(merge.seq);
      await record(session, {
        type: 'revert',
        body: { mr, merge: merge.seq, commit, agent, categories: categories.map(({ name }) => name) },
      });
    }
  }
}
