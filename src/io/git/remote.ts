import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git, type Repository } from './repository.ts';
import { findCommit } from './revisions.ts';

export interface Remote {
  url: string;
  /** The token is sent to addresses under this one only. */
  host: string;
  token?: string;
  timeoutMs: number;
}

/** An empty bare repository in `dir` with `origin` set. Nothing is ever checked out, so no file of the project can run. */
export async function initMirror(dir: string, remote: Remote): Promise<Repository> {
  const repo = { gitDir: dir, env: remoteEnv(remote), blobless: true };
  await git(repo, ['init', '--bare', '--quiet', '--template=']);
  const origin = `[remote "origin"]\nurl = ${JSON.stringify(remote.url)}\npromisor = true\npartialCloneFilter = blob:none\n`;
  await appendFile(join(dir, 'config'), `[core]\nrepositoryFormatVersion = 1\n${origin}`);
  return repo;
}

/** In the environment, the token is in no file, no URL and no process listing. */
export function remoteEnv({ host, token, timeoutMs }: Omit<Remote, 'url'>): NodeJS.ProcessEnv {
  const basic = token && Buffer.from(`oauth2:${token}`).toString('base64');
  const settings = Object.entries({
    ...(basic && { [`http.${host}/.extraHeader`]: `Authorization: Basic ${basic}` }),
    // A flow's job turns this on, and git 2.46 or later then asks for a password before it would send our header.
    [`http.${host}/.proactiveAuth`]: 'none',
    'http.followRedirects': 'false',
    'http.lowSpeedLimit': '1',
    'http.lowSpeedTime': String(Math.ceil(timeoutMs / 1000)),
    'credential.helper': '',
    'maintenance.auto': 'false',
    'gc.auto': '0',
  });
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  // Curl reads the variable for plain HTTP in lower case only.
  const http_proxy = process.env.http_proxy ?? process.env.HTTP_PROXY;
  return { ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(first + settings.length), http_proxy };
}

/** Fetches refs and commit ids from `origin`. */
export async function fetchRefs(repo: Repository, refspecs: readonly string[]): Promise<void> {
  await git(repo, ['fetch', '--quiet', '--no-tags', '--prune', '--no-write-fetch-head', 'origin', ...refspecs]);
}

/** A refspec for the branches that start with this name. Unlike the exact name, it may match nothing. */
export function branchSpec(prefix: string): string {
  return `+refs/heads/${prefix}*:refs/remotes/origin/${prefix}*`;
}

/** Where a branch stood at its last fetch. */
export function fetchedTip(repo: Repository, branch: string): Promise<string | undefined> {
  return findCommit(repo, `refs/remotes/origin/${branch}`);
}
