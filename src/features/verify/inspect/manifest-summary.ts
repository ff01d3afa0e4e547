import type { Manifest } from '../../../core/model/manifest.ts';
import type { ManifestInspection } from './model.ts';

export function summariseManifest(as: string, manifest: Manifest): ManifestInspection {
  const { role, ecosystem, dependencies } = manifest;
  const aliases = dependencies.flatMap(({ alias, name }) => (alias ? [[alias, name]] : []));
  return {
    kind: role,
    ecosystem,
    as,
    names: sorted(dependencies.map(({ name }) => name)) ?? [],
    aliases: aliases.length > 0 ? Object.fromEntries(aliases.sort()) : undefined,
    local: sorted(manifest.local),
    build: sorted(manifest.build),
    opaque: sorted(manifest.opaque),
    dependencies,
  };
}

function sorted(names: string[]): string[] | undefined {
  return names.length > 0 ? [...new Set(names)].sort() : undefined;
}
