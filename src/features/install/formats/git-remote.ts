export interface RemoteAddress {
  hostname: string;
  /** Without `.git`. Over HTTP it starts with the instance's own path, if that has one. */
  path: string;
  /** Set for HTTP remotes only. */
  origin?: string;
}

/** Reads `https://host/path`, `ssh://host/path` and `user@host:path`. Credentials are dropped. */
export function parseRemote(remote: string): RemoteAddress | undefined {
  const asUrl = remote.includes('://') ? remote : remote.replace(/^([^/:]{2,}):\/?/, 'ssh://$1/');
  if (!URL.canParse(asUrl)) return undefined;
  const { protocol, hostname, origin, pathname } = new URL(asUrl);
  const path = pathname.replace(/^\/|(\.git)?\/?$/g, '');
  if (!hostname || !path) return undefined;
  return { hostname: hostname.toLowerCase(), path, origin: protocol.startsWith('http') ? origin : undefined };
}
