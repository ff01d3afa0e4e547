import type { Contents } from './contents.ts';
import { sourceOf } from './source.ts';

const LOCAL = /^(workspace:|file:|link:|portal:|\.{1,2}(\/|$)|~?\/)/;
const SHORTHAND = /^(?:(github|gitlab|bitbucket):)?([\w.-]+\/[\w./-]+)(#.*)?$/;
const HOSTS: Record<string, string> = { github: 'github.com', gitlab: 'gitlab.com', bitbucket: 'bitbucket.org' };

/** `@scope/name@rest` as its name and the rest. */
export function splitDescriptor(descriptor: string): [name: string, rest: string] {
  const at = descriptor.indexOf('@', 1);
  return at === -1 ? [descriptor, ''] : [descriptor.slice(0, at), descriptor.slice(at + 1)];
}

/** The package that `key: spec` installs, which for `npm:other@1` is not the key. */
export function resolveAlias(key: string, spec: string): { name: string; range: string; alias?: string } {
  if (!spec.startsWith('npm:')) return { name: key, range: spec };
  const [name, range] = splitDescriptor(spec.slice(4));
  // Yarn writes a plain range as `npm:^1.0.0`.
  if (range === '' && /^([\^~<>=*]|v?\d+(\.|\s|$)|$)/.test(name)) return { name: key, range: spec.slice(4) };
  return name === key ? { name, range } : { name, range, alias: key };
}

export function isLocalSpec(spec: string): boolean {
  return LOCAL.test(spec);
}

/** The source that a range or a resolved address names. A registry's tarball gives the registry. */
export function npmSource(spec: string | undefined, name: string): string | undefined {
  if (!spec) return undefined;
  const shorthand = SHORTHAND.exec(spec);
  if (shorthand) return sourceOf(`https://${HOSTS[shorthand[1] ?? 'github']}/${shorthand[2]}`);
  if (!/^([a-z+]+:\/\/|git@)/.test(spec)) return undefined;
  // The path must name this very package, or a lockfile could swap in another from the same registry.
  const url = spec.replace(/%2f/gi, '/').replace(/%40/g, '@');
  const at = Math.max(...[`/${name}/-/`, `/${name}/download/`].map((path) => url.indexOf(path)));
  if (url.includes(`/download/${name}/`) && at === -1) return sourceOf(url.slice(0, url.indexOf('/download/')));
  return sourceOf(at === -1 || /\/@[^/]+$/.test(url.slice(0, at)) ? spec : url.slice(0, at));
}

/** Adds a manifest's `key: spec`. */
export function addNpmSpec(contents: Contents, key: string, spec: string): void {
  const { name, range, alias } = resolveAlias(key, spec);
  if (isLocalSpec(range)) contents.local.push(name);
  else contents.dependencies.push({ name, version: withoutLogin(range), source: npmSource(range, name), alias });
}

function withoutLogin(spec: string): string {
  return spec.replace(/:\/\/[^/]*@/, '://');
}
