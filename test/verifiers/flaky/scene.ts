import { spawnSync } from 'node:child_process';
import { type Files, makeRepo } from '../../kit/repo.ts';

/** Shell lines that set `n` to the number of this run in its checkout, so that a flake can be put on a schedule. */
export const COUNT_RUN = 'n=0; [ -f .runs ] && read n < .runs; n=$((n + 1)); echo $n > .runs\n';

export const failsEvery = (nth: number) =>
  `${COUNT_RUN}[ $((n % ${nth})) -ne 0 ] || { echo "Error: lost the race"; exit 1; }\n`;

export const COMMAND = '. ./check.sh';

/** A repository on a branch with one commit on top of `main`. */
export function change(before: Files, after: Files) {
  const repo = makeRepo(before);
  repo.branch();
  return { ...repo, head: repo.commit(after) };
}

/** A process that has ended, but that no parent has collected yet, does not count. */
export function isRunning(pid: number) {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return /^\s*[^\sZ]/.test(stdout);
}
