import { PermitError } from '../../core/model/errors.ts';

export interface Connection {
  /** The instance's address with no closing slash. It may end in a path. */
  host: string;
  token?: string;
  /** A CI job's own token, which has a header of its own. */
  jobToken?: string;
  /** Why a token that is set is not being sent. */
  withheld?: string;
  timeoutMs: number;
}

export interface Address {
  connection: Connection;
  /** A project's path or id. */
  project: string;
  iid?: number;
}

/** The instance that the environment names: `GITLAB_HOST`, the job's or flow's own, else gitlab.com. */
export function configuredConnection(env: NodeJS.ProcessEnv): Connection {
  const named = (env.GITLAB_HOST || env.CI_SERVER_URL || env.GITLAB_BASE_URL || 'gitlab.com').trim();
  const url = parseUrl(/^https?:\/\//i.test(named) ? named : `https://${named}`, 'GITLAB_HOST');
  const seconds = Number(env.PERMIT_TIMEOUT || 70);
  if (!(seconds > 0)) throw new PermitError('USAGE', 'PERMIT_TIMEOUT is not a number of seconds. Correct or unset it.');
  const host = `${url.origin}${url.pathname.replace(/(\/api\/v4)?\/*$/, '')}`;
  return { host, token: env.GITLAB_TOKEN?.trim() || undefined, timeoutMs: Math.ceil(seconds * 1000) };
}

/** Reads a project or merge request URL, or a project's path or id. The token goes only to the configured host. */
export function resolveAddress(text: string, env: NodeJS.ProcessEnv): Address {
  const configured = configuredConnection(env);
  if (/^[\w.-]+(\/[\w.-]+)*$/.test(text)) return { connection: configured, project: text };
  const url = parseUrl(text, 'The address');
  const full = `${url.origin}${url.pathname}`;
  const withheld =
    configured.token &&
    `GITLAB_TOKEN is sent only to ${configured.host}; to use it here, set GITLAB_HOST=${url.origin}`;
  const connection = full.startsWith(`${configured.host}/`)
    ? configured
    : { host: url.origin, withheld, timeoutMs: configured.timeoutMs };
  const [, project, iid] =
    /^\/(.+?)(?:\.git)?(?:(?:\/-)?\/merge_requests\/(\d+)(?:\/.*)?|\/-\/.*|\/)?$/.exec(
      full.slice(connection.host.length),
    ) ?? [];
  if (!project)
    throw new PermitError('USAGE', `${full} names no project. Pass the address of a project or merge request.`);
  return { connection, project, iid: iid ? Number(iid) : undefined };
}

function parseUrl(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new PermitError('USAGE', `${what} is not a web address. It looks like https://gitlab.com/group/project.`);
}
