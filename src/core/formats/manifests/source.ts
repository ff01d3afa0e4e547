const HOSTED_ARCHIVE =
  /^(?:codeload\.|api\.)?(github\.com|gitlab\.com|bitbucket\.org)\/(?:repos\/)?(.+?)\/(?:-\/)?(?:tar\.gz|repository|tarball|zipball|archive|get|releases)\//;

/**
 * A git or download address less what an ordinary update changes (commit, tag, version) and less any password.
 * The ways to spell one repository (ssh, https, an archive of it) give one source.
 */
export function sourceOf(url: string): string {
  const address = url
    .replace(/[#?].*/s, '')
    .replace(/^[a-z+]+:\/\//i, '')
    .replace(/^[^/]*@/, '')
    .replace(/^([^/:]+):(?!\d+(\/|$))\/?/, '$1/');
  const hosted = HOSTED_ARCHIVE.exec(address);
  if (hosted) return `https://${hosted[1]}/${hosted[2]}`;
  const bare = address.replace(/(?<!\/)@[^@]*$/, '').replace(/(\.git)?\/?$/, '');
  return `${url.startsWith('http:') ? 'http' : 'https'}://${isArchive(bare) || /\/.*\d\.\d+\.\d/.test(bare) ? withoutVersion(bare) : bare}`;
}

export function isArchive(path: string): boolean {
  return /\.(tgz|tar|tar\.(gz|bz2|xz)|zip|whl)$/.test(path);
}

/** Only versions in the file's name or in a folder of their own go: the host and owner must stay. */
function withoutVersion(address: string): string {
  const [host, ...folders] = address.split('/');
  const file = folders.pop()?.replace(/(^|[-_.])(v?\d+\.|[\da-f]{32}).*/, '');
  return [host, ...folders.filter((folder) => !/(^v?|-)\d+\.\d|^[\da-f]{40}$/.test(folder)), file].join('/');
}
