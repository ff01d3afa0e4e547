import semver from 'semver';
import { isLocalSpec, npmSource, resolveAlias } from '../../../core/formats/manifests/npm-spec.ts';
import { isExactVersion, isPackageName, type Registry } from '../fetch/registry.ts';
import { allDependencies } from '../package-json.ts';
import type { NpmProject } from '../project/project.ts';
import { type Upgrade, type UpgradeFinding, unsure } from '../types.ts';

export interface Changes {
  upgrades: Upgrade[];
  /** Changes that cannot be compared. */
  findings: UpgradeFinding[];
  notes: string[];
}

export function mergedChanges(parts: Partial<Changes>[]): Changes {
  const upgrades = new Map<string, Upgrade>();
  for (const upgrade of parts.flatMap((part) => part.upgrades ?? [])) {
    const key = [upgrade.name, upgrade.published, upgrade.from, upgrade.to].join(' ');
    const manifests = upgrade.manifests && [...(upgrades.get(key)?.manifests ?? []), ...upgrade.manifests];
    upgrades.set(key, { ...upgrade, manifests });
  }
  return {
    upgrades: [...upgrades.values()],
    findings: parts.flatMap((part) => part.findings ?? []),
    notes: [...new Set(parts.flatMap((part) => part.notes ?? []))],
  };
}

export function notCompared(project: NpmProject, file: string, name: string, why: string): Partial<Changes> {
  return { findings: [{ ...unsure('not-compared', why), ...project.placeOf(file, name), package: name }] };
}

/** The dependencies that some package.json names, and whose range or locked version changed. */
export async function directChanges(base: NpmProject, head: NpmProject, registry: Registry): Promise<Changes> {
  const isTouched = (path: string): boolean =>
    [path, head.lockfileOf(path), ...head.above(path, 'pnpm-workspace.yaml')].some(
      (file) => file && base.files.get(file) !== head.files.get(file),
    );
  const changes = head.manifestPaths.filter(isTouched).flatMap((manifest) => {
    const names = new Set([base, head].flatMap((project) => [...allDependencies(project.manifest(manifest)).keys()]));
    return [...names].map((name) => directChange({ base, head, manifest, name }, registry));
  });
  return mergedChanges(await Promise.all(changes));
}

interface Declared {
  base: NpmProject;
  head: NpmProject;
  manifest: string;
  name: string;
}

async function directChange({ base, head, manifest, name }: Declared, registry: Registry): Promise<Partial<Changes>> {
  // A dependency may have moved here from a parent package.json, or there from here.
  const [oldHome, newHome] = [base, head].map((project) => project.declaring(manifest, name));
  const oldSpec = oldHome && allDependencies(base.manifest(oldHome)).get(name);
  const newSpec = newHome && allDependencies(head.manifest(newHome)).get(name);
  const skip = (why: string): Partial<Changes> => notCompared(head, manifest, name, why);
  if (newHome === undefined || newSpec === undefined) return removal(head, manifest, name);
  const target = resolveAlias(name, newSpec);
  if (isLocalSpec(target.range) && (oldSpec === newSpec || /^workspace:/.test(target.range))) return {};
  const isRegistry = (spec: string): boolean =>
    !isLocalSpec(spec) && !npmSource(spec, name) && !/^(?!npm:|catalog:)[a-z+]+:/.test(spec);
  if (![oldSpec ?? '', newSpec].every(isRegistry) || !isPackageName(target.name)) {
    return oldSpec === newSpec
      ? {}
      : skip(`${name} comes from git, a tarball or a path, so there are no two published versions to compare`);
  }
  if (oldHome === undefined || oldSpec === undefined)
    return { notes: [`${name} is new, so it has no earlier version to compare.`] };
  const source = resolveAlias(name, oldSpec);
  if (source.name !== target.name) return skip(`${name} now installs ${target.name} in place of ${source.name}`);

  const [was, is] = [base.locked(oldHome, name), head.locked(newHome, name)];
  if (oldSpec === newSpec && (was.length === 0 || is.length === 0)) return {};
  if (was.length > 0 && was.join() === is.join()) return {};
  const published = async (): Promise<string[]> => (await registry.releases(target.name)).versions;
  const from = was.find((version) => !is.includes(version)) ?? was[0] ?? (await lowest(source.range, published));
  const to = is.find((version) => !was.includes(version)) ?? is[0] ?? (await highest(target.range, published));
  if (!from || !to)
    return skip(`${name} changed from ${oldSpec} to ${newSpec}, and no published version can be told from that`);
  return from === to ? {} : { upgrades: [{ name, published: target.name, from, to, manifests: [newHome] }] };
}

function removal(head: NpmProject, manifest: string, name: string): Partial<Changes> {
  const quoted = new RegExp(`(from|import|require)\\s*\\(?\\s*['"]${name.replace(/\W/g, '\\$&')}['"/]`);
  const findings = [...head.files]
    .filter(
      ([file, text]) =>
        quoted.test(text) && head.above(file, 'package.json').includes(manifest) && !head.declaring(file, name),
    )
    .map(([file, text]) => ({
      ...unsure('not-compared', `${name} is no longer a dependency, and this file still imports it`),
      package: name,
      file,
      line: text.slice(0, text.search(quoted)).split('\n').length,
    }));
  return { findings };
}

type Versions = () => Promise<string[]>;

/** With no lockfile, the oldest version that the project may have been written for. */
export async function lowest(range: string, published: Versions): Promise<string | null> {
  return isExactVersion(range) ? range : semver.minSatisfying(await published(), range);
}

/** With no lockfile, the version that an install gets. */
async function highest(range: string, published: Versions): Promise<string | null> {
  return isExactVersion(range) ? range : semver.maxSatisfying(await published(), range);
}
