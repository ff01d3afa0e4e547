import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums } from './checksums.ts';
import { addScripted, type Contents, emptyContents } from './contents.ts';
import { sourceOf } from './source.ts';
import { parseManifestJson } from './syntax.ts';

const Lock = z.lazy(() => {
  const origin = z
    .object({
      type: z.string().nullish(),
      url: z.string().nullish(),
      reference: z.string().nullish(),
      shasum: z.string().nullish(),
    })
    .nullish();
  const packages = z.array(
    z.object({
      name: z.string(),
      version: z.coerce.string().optional(),
      type: z.unknown().optional(),
      source: origin,
      dist: origin,
    }),
  );
  return z.object({ packages, 'packages-dev': packages.nullish() });
});

export function readComposerLock(text: string): Contents {
  const lock = shaped(Lock, parseManifestJson(text), 'composer.lock');
  const contents = emptyContents();
  for (const { name, version, type, source, dist } of [...lock.packages, ...(lock['packages-dev'] ?? [])]) {
    // Composer installs the archive when there is one.
    const url = dist?.url || source?.url;
    const release = { name: name.toLowerCase(), version, file: 'package' };
    // A branch moves, and a tag must not. Most archives have no checksum but their commit.
    if (!/^dev-|-dev$/.test(version ?? '')) {
      const commit = dist?.reference || source?.reference;
      addChecksums(contents, release, dist?.shasum && `sha1:${dist.shasum}`);
      addChecksums(contents, release, commit && `commit:${commit}`);
    }
    if (type === 'composer-plugin') addScripted(contents, release.name);
    if (dist?.type === 'path') contents.local.push(name.toLowerCase());
    else contents.dependencies.push({ name: name.toLowerCase(), version, source: url ? sourceOf(url) : undefined });
  }
  return contents;
}
