import { git, type Repository } from './repository.ts';
import { listCommits } from './revisions.ts';

export interface Commit {
  commit: string;
  parents: string[];
  /** After `.mailmap`. Anyone can write any name here. */
  author: { name: string; email: string };
  /** When it was committed, in milliseconds. */
  time: number;
  message: string;
}

/** A first-parent commit. */
export interface Landing extends Commit {
  /** The commits that a merge commit brought with it, its branch's head first. */
  brought: Commit[];
}

export async function readCommits(repo: Repository, args: readonly string[]): Promise<Commit[]> {
  const format = ['-z', '--no-show-signature', '--encoding=UTF-8', '--format=%H %P%n%ct%n%aN%n%aE%n%B'];
  const entries = (await git(repo, ['log', ...format, ...args, '--'])).split('\0').filter(Boolean);
  return entries.map((entry) => {
    const [ids = '', seconds, name = '', email = '', ...lines] = entry.split('\n');
    const [commit = '', ...parents] = ids.trim().split(' ');
    return { commit, parents, author: { name, email }, time: Number(seconds) * 1000, message: lines.join('\n') };
  });
}

/** The same commits as `readLandings`, by id alone. One with no parent, as at the end of a shallow clone, is left out. */
export async function firstParents(
  repo: Repository,
  tip: string,
  limit: number,
): Promise<{ commit: string; parent: string }[]> {
  const lines = await listCommits(repo, ['--first-parent', '--parents', `--max-count=${limit}`, tip]);
  return lines.reverse().flatMap((line) => {
    const [commit = '', parent] = line.split(' ');
    return parent ? [{ commit, parent }] : [];
  });
}

/** The last `limit` first-parent commits up to `tip`, oldest first. */
export async function readLandings(repo: Repository, tip: string, limit: number): Promise<Landing[]> {
  const line = await listCommits(repo, ['--first-parent', `--max-count=${Math.min(limit + 1, 2 ** 31 - 1)}`, tip]);
  const before = line.splice(limit).map((commit) => `^${commit}`);
  const unclaimed = new Map((await readCommits(repo, [tip, ...before])).map((one) => [one.commit, one]));
  return line.reverse().flatMap((id) => {
    const found: Commit[] = [];
    const queue = [id];
    for (const next of queue) {
      const one = unclaimed.get(next);
      if (!one) continue;
      unclaimed.delete(next);
      found.push(one);
      queue.push(...one.parents);
    }
    const [landing, ...brought] = found;
    return landing ? [{ ...landing, brought }] : [];
  });
}

/** A forge's merge commit has the request's title under a subject that only names branches. */
export function commitTitle(message: string): string {
  const [subject = '', below] = message.split('\n').filter((line) => line.trim());
  return (/^Merge (branch '.+' into '.+'|pull request #\d+ from \S+)$/.test(subject) && below) || subject;
}
