import type { FileChange } from '../model/change.ts';
import { matchUp } from '../model/match-up.ts';

/** Whether a commit message names this merge in the words of git or of GitLab. */
export function namesMerge(
  message: string,
  { body }: { body: { mr?: number; head: string; commit: string } },
  squashed = '',
): boolean {
  return [...message.matchAll(/This reverts (?:merge request \S*!(\d+)|commit ([\da-f]{7,64}))/g)].some(
    ([, iid, commit]) =>
      commit ? [body.commit, body.head, squashed].some((own) => own.startsWith(commit)) : Number(iid) === body.mr,
  );
}

/** For `git log --grep`, which reads the whole message. */
export const REVERT_WORDS = 'revert|roll(s|ed|ing)?[ -]?back|back(s|ed|ing)?[ -]?out|undo';

/** A change back that does not call itself a revert may have been planned, as when a flag is switched off again. */
export function callsItselfRevert(subject: string): boolean {
  return new RegExp(`\\b(${REVERT_WORDS})`, 'i').test(subject);
}

/** Anyone can type those words, so the commit must also take back more than half of what the merge did. */
export function undoes(revert: readonly FileChange[], merge: readonly FileChange[]): boolean {
  if (editCount(revert) * 2 <= editCount(merge)) return false;
  const done = editsOf(merge, 'added', 'removed');
  const { lost: standing } = matchUp(done, editsOf(revert, 'removed', 'added'), ({ key }) => key);
  return standing.length * 2 < done.length;
}

function editCount(changes: readonly FileChange[]): number {
  return changes.reduce((sum, { added, removed }) => sum + (added.length + removed.length || 1), 0);
}

function editsOf(
  changes: readonly FileChange[],
  plus: 'added' | 'removed',
  minus: 'added' | 'removed',
): { key: string }[] {
  return changes.flatMap((change) => {
    const file = [change.oldPath, change.path].sort().join('\0');
    const lines = [...change[plus].map(({ text }) => `+${text}`), ...change[minus].map(({ text }) => `-${text}`)];
    return (lines.length > 0 ? lines : ['']).map((line) => ({ key: `${file}\0${line}` }));
  });
}
