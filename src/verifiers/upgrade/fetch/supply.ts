import semver from 'semver';
import { resolveAlias } from '../../../core/formats/manifests/npm-spec.ts';
import type { InstalledPackages } from '../installation.ts';
import { runtimeDependencies, typesPackageOf } from '../package-json.ts';
import type { Registry } from './registry.ts';

const MAX_PACKAGES_A_SIDE = 40;

/** Fetches what a reading of the installation asked for. False when there was nothing more to get. */
export async function supplyWanted(
  installation: InstalledPackages,
  registry: Registry,
  node: string,
): Promise<boolean> {
  const { packages, wanted } = installation;
  const names = [...wanted].filter((name) => !packages.has(name)).slice(0, MAX_PACKAGES_A_SIDE - packages.size);
  wanted.clear();
  const picks = await Promise.all(names.map((name) => pick(name, installation, registry, node)));
  const found = picks.filter((choice) => choice !== undefined);
  await Promise.all(
    found.map(async ({ name, published, version }) => packages.set(name, await registry.download(published, version))),
  );
  return found.length > 0;
}

interface Choice {
  name: string;
  published: string;
  version: string;
}

async function pick(
  name: string,
  side: InstalledPackages,
  registry: Registry,
  node: string,
): Promise<Choice | undefined> {
  const typed = [...side.packages].find(([other]) => typesPackageOf(other) === name)?.[1];
  const described = name === '@types/node' ? node : typed?.version;
  if (described) {
    const published = typed ? typesPackageOf(typed.name) : name;
    const version = matchingTypes((await registry.releases(published)).versions, described);
    return version ? { name, published, version } : undefined;
  }
  const spec = declaredRange(side, name);
  if (spec === undefined) return undefined;
  const { name: published, range } = resolveAlias(name, spec);
  if (!semver.validRange(range)) return undefined;
  const version = semver.maxSatisfying((await registry.releases(published)).versions, range);
  return version ? { name, published, version } : undefined;
}

function declaredRange({ packages }: InstalledPackages, name: string): string | undefined {
  return [...packages.values()]
    .map(({ manifest }) => runtimeDependencies(manifest).get(name))
    .find((range) => range !== undefined);
}

/** DefinitelyTyped follows the major and minor of the package it describes. Another major says nothing about this one. */
function matchingTypes(versions: string[], described: string): string | undefined {
  const line = `${semver.major(described)}.${semver.minor(described)}`;
  const major = `${semver.major(described)}.x`;
  const upToLine = semver.maxSatisfying(versions, `${major} <=${line}`);
  return upToLine ?? semver.minSatisfying(versions, major) ?? undefined;
}
