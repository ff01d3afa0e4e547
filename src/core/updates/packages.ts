import { lineNaming, type ManifestChange } from '../guards/manifest-changes.ts';
import type { Dependency, Manifest } from '../model/manifest.ts';
import { UPDATE_STEPS, type Update } from '../model/updates.ts';
import { stepBetween } from './step.ts';

type Move = [from: string | undefined, to: string];

/** Every package that a file gives a version: dependencies, overrides and build plugins. */
export function versioned({ dependencies, overrides = [], tools = [] }: Manifest): Dependency[] {
  return [...dependencies, ...overrides, ...tools];
}

/** The packages that one manifest or lockfile gains, or moves to another version. */
export function updatesIn({ change, before, after }: ManifestChange): Update[] {
  // go.sum also vouches for versions that are never built. go.mod names all that are.
  if (!after || (after.ecosystem === 'go' && after.role === 'lockfile')) return [];
  const { ecosystem, role } = after;
  const earlier = versionsByPackage(before);
  const rank = (from: string, to: string): number => UPDATE_STEPS.indexOf(stepBetween(ecosystem, from, to));
  return [...versionsByPackage(after)].flatMap(([key, { name, versions }]) => {
    const was = earlier.get(key)?.versions ?? [];
    const moves = role === 'lockfile' || was.length === 0 ? locked(was, versions, rank) : declared(was, versions);
    return moves.map(([from, to]): Update => {
      const step = from === undefined ? 'new' : stepBetween(ecosystem, from, to);
      const line = role === 'manifest' ? lineNaming(change, name) : undefined;
      return { ecosystem, name, from, to, step, file: change.path, line };
    });
  });
}

function versionsByPackage(manifest: Manifest | undefined): Map<string, { name: string; versions: string[] }> {
  const packages = new Map<string, { name: string; versions: string[] }>();
  for (const { name, alias, source, version = '' } of manifest ? versioned(manifest) : []) {
    // A Go module's major version is part of its path.
    const key = JSON.stringify([manifest?.ecosystem === 'go' ? name.replace(/[/.]v\d+$/, '') : name, alias, source]);
    packages.set(key, { name, versions: [...new Set([...(packages.get(key)?.versions ?? []), version])] });
  }
  return packages;
}

/** Where a manifest names a package several times and the places cannot be matched, any of them may have moved. */
function declared(was: readonly string[], is: readonly string[]): Move[] {
  const moves =
    was.length === is.length
      ? is.map((to, at): Move => [was[at], to])
      : was.flatMap((from) =>
          is.map((to): Move => [from, to]).filter(([, to]) => !is.includes(from) || !was.includes(to)),
        );
  return moves.filter(([from, to]) => from !== to);
}

/** A lockfile holds several versions of a package, so a new one follows the nearest that it replaces. */
function locked(was: readonly string[], is: readonly string[], rank: (from: string, to: string) => number): Move[] {
  const lost = was.filter((version) => !is.includes(version));
  const sources = lost.length > 0 ? lost : was;
  return is
    .filter((to) => !was.includes(to))
    .map((to) => [sources.toSorted((one, other) => rank(one, to) - rank(other, to))[0], to]);
}
