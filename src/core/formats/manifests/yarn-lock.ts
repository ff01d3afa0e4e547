import * as z from 'zod';
import { shaped } from '../reports/malformed.ts';
import { addChecksums, npmArchive } from './checksums.ts';
import { type Contents, emptyContents } from './contents.ts';
import { isLocalSpec, npmSource, resolveAlias, splitDescriptor } from './npm-spec.ts';
import { parseLockYaml } from './syntax.ts';

const Lock = z.lazy(() => {
  const text = z.string().optional();
  return z.record(
    z.string(),
    z.object({ version: z.string(), resolved: text, resolution: text, integrity: text, checksum: text }),
  );
});

export function readYarnLock(text: string): Contents {
  // The parser tells the classic dialect by a comment that some projects strip.
  const header = /^"?__metadata"?:/m.test(text) ? '' : '# yarn lockfile v1\n';
  const { __metadata, ...entries } = parseLockYaml(`${header}${text}\n`, 'a valid Yarn lockfile');
  const contents = emptyContents();
  // Yarn 2 and later sum the archive that they repack, so a new cache format changes every checksum.
  const cache = `cache${z.object({ cacheKey: z.string() }).safeParse(__metadata).data?.cacheKey ?? ''}`;
  for (const [keys, { version, resolved, resolution, integrity, checksum }] of Object.entries(
    shaped(Lock, entries, 'Yarn lockfile'),
  )) {
    const wanted = keys.split(/, */).map((descriptor) => resolveAlias(...splitDescriptor(descriptor)));
    for (const { alias, ...asked } of wanted) {
      const [name, range] = resolution ? splitDescriptor(resolution) : [asked.name, asked.range];
      if (range === 'workspace:.') contents.self = name;
      if (isLocalSpec(range)) contents.local.push(name);
      // A patch has a second entry for the package that it patches.
      else if (!range.startsWith('patch:')) {
        const archive = { name, version, file: npmArchive(resolved ?? range) };
        addChecksums(contents, archive, checksum ? `${cache}:${checksum.replace(/.*\//, '')}` : integrity);
        if (archive.file === 'package') addChecksums(contents, archive, sha1In(resolved));
        contents.dependencies.push({
          name,
          version,
          source: npmSource(resolved ?? archiveUrl(range) ?? range, name),
          alias,
        });
      }
    }
  }
  return contents;
}

/** The classic dialect ends an address with the archive's SHA-1 in hex, where `integrity` has Base64. */
function sha1In(resolved: string | undefined): string | undefined {
  const hex = /#([\da-f]{40})$/.exec(resolved ?? '')?.[1];
  return hex && `sha1-${Buffer.from(hex, 'hex').toString('base64')}`;
}

/** Yarn 2 and later record a registry's address only where it is unconventional. */
function archiveUrl(range: string): string | undefined {
  return new URLSearchParams(range.split('::')[1]).get('__archiveUrl') ?? undefined;
}
