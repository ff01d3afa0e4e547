import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { create } from 'tar';
import type { Registry } from '../../../src/verifiers/upgrade/fetch/registry.ts';
import { parsePackageJson } from '../../../src/verifiers/upgrade/package-json.ts';
import { tempDir } from '../../kit/repo.ts';

/** Files by path. The `package.json` entry holds the fields besides name and version. */
export type Contents = Record<string, string | object>;
/** By `name@version`. */
export type Packages = Record<string, Contents>;

export function asTexts(contents: Contents) {
  const text = (value: string | object) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  return Object.fromEntries(Object.entries(contents).map(([path, value]) => [path, text(value)]));
}

function filesOf(packages: Packages, name: string, version: string) {
  const contents = packages[`${name}@${version}`]!;
  return asTexts({ ...contents, 'package.json': { name, version, ...(contents['package.json'] as object) } });
}

function versionsOf(packages: Packages, name: string) {
  return Object.keys(packages).flatMap((id) => (id.startsWith(`${name}@`) ? [id.slice(name.length + 1)] : []));
}

export function memoryRegistry(packages: Packages): Registry {
  return {
    releases: async (name) => ({ versions: versionsOf(packages, name), latest: versionsOf(packages, name).at(-1) }),
    download: async (name, version) => {
      const files = filesOf(packages, name, version);
      const bytes = new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));
      return { name, version, files: bytes, manifest: parsePackageJson(name, files['package.json']!) };
    },
  };
}

/** A registry on the loopback interface, and the npm settings that choose it. */
export async function serveRegistry(packages: Packages, token: string) {
  const tarballs = new Map<string, Buffer>();
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url!.slice(1));
    const body = tarballs.get(path) ?? packument(path);
    const status = request.headers.authorization !== `Bearer ${token}` ? 401 : body ? 200 : 404;
    response.writeHead(status, { connection: 'close' }).end(status === 200 ? body : '{}');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const address = `//127.0.0.1:${(server.address() as AddressInfo).port}/`;

  function packument(name: string) {
    const versions = versionsOf(packages, name).map((version) => {
      const file = `${name}/-/${version}.tgz`;
      const options = {
        cwd: tempDir(filesOf(packages, name, version)),
        prefix: 'package',
        gzip: true,
        sync: true,
      } as const;
      if (!tarballs.has(file)) tarballs.set(file, create(options, ['.']).read() as Buffer);
      const integrity = `sha512-${createHash('sha512').update(tarballs.get(file)!).digest('base64')}`;
      return [version, { name, version, dist: { tarball: `http:${address}${file}`, integrity } }];
    });
    const latest = versions.at(-1)?.[0];
    return latest && JSON.stringify({ name, versions: Object.fromEntries(versions), 'dist-tags': { latest } });
  }

  const settings = (secret: string) => {
    const home = tempDir({ npmrc: `registry=http:${address}\n${address}:_authToken=${secret}\nfetch-retries=0\n` });
    // npm takes an empty variable as unset.
    const inherited = Object.keys(process.env).filter((name) => /^npm_config_/i.test(name));
    return {
      ...Object.fromEntries(inherited.map((name) => [name, ''])),
      npm_config_userconfig: join(home, 'npmrc'),
      npm_config_globalconfig: join(home, 'none'),
      npm_config_cache: join(home, 'cache'),
    };
  };
  return { settings, close: () => server.close() };
}
