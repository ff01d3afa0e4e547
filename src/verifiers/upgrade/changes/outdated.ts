import semver from 'semver';
import { resolveAlias } from '../../../core/formats/manifests/npm-spec.ts';
import type { Registry } from '../fetch/registry.ts';
import { allDependencies } from '../package-json.ts';
import type { NpmProject } from '../project/project.ts';
import { type Changes, lowest, mergedChanges, notCompared } from './direct.ts';

/** Each direct dependency that is behind the registry's `latest`, as an upgrade to it. */
export async function outdatedChanges(
  project: NpmProject,
  registry: Registry,
  isChosen: (name: string) => boolean,
): Promise<Changes> {
  const check = async (manifest: string, name: string, spec: string): Promise<Partial<Changes>> => {
    const { name: published, range } = resolveAlias(name, spec);
    const isMember = project.manifestPaths.some((path) => project.manifest(path).name === name);
    if (!isChosen(name) || isMember || !(semver.validRange(range) || range.startsWith('catalog:'))) return {};
    const { versions, latest } = await registry.releases(published);
    const from = project.locked(manifest, name)[0] ?? (await lowest(range, async () => versions));
    if (!from || !latest)
      return notCompared(project, manifest, name, `the registry has no version of ${name} for ${spec}`);
    return semver.gt(latest, from) ? { upgrades: [{ name, published, from, to: latest, manifests: [manifest] }] } : {};
  };
  const checks = project.manifestPaths.flatMap((manifest) =>
    [...allDependencies(project.manifest(manifest))].map(([name, spec]) => check(manifest, name, spec)),
  );
  return mergedChanges(await Promise.all(checks));
}
