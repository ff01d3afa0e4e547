import { PermitError } from '../../core/model/errors.ts';
import { type Repository, tryGit } from '../../io/git/repository.ts';
import { configuredConnection } from '../../io/gitlab/connection.ts';
import { parseRemote } from './formats/git-remote.ts';

/** The address of the project that a checkout was cloned from. A project of that path on another host is not it. */
export async function originAddress(repo: Repository, env: NodeJS.ProcessEnv): Promise<string> {
  const remote = parseRemote((await tryGit(repo, ['remote', 'get-url', 'origin'])).stdout.toString().trim());
  if (!remote) throw new PermitError('USAGE', 'No project is named. Pass its URL or path, such as group/project.');
  if (remote.origin) return `${remote.origin}/${remote.path}`;
  const { host } = configuredConnection(env);
  if (new URL(host).hostname === remote.hostname) return `${host}/${remote.path}`;
  throw new PermitError(
    'USAGE',
    `origin is on ${remote.hostname}, not on ${host}. Set GITLAB_HOST, or pass the project's path.`,
  );
}
