import type { Checksum, Manifest } from '../model/manifest.ts';

type Release = Pick<Checksum, 'name' | 'version'>;

/** Any other algorithm is as good as the best of these. */
const BY_STRENGTH = ['md5', 'sha1'];

/**
 * The packages that stay at their version while what vouches for their content does not.
 * A further file, such as a new wheel, is no change, and a move to a stronger algorithm leaves nothing to compare.
 */
export function checksumChanges(before: Manifest, after: Manifest): { changed: Release[]; weakened: Release[] } {
  const [was, is] = [byRelease(before.checksums), byRelease(after.checksums)];
  const changed: Release[] = [];
  const weakened: Release[] = [];
  for (const release of after.dependencies) {
    const old = was.get(keyOf(release));
    const now = is.get(keyOf(release)) ?? [];
    if (!old) continue;
    if (differs(old, now) || (after.ecosystem === 'python' && keepsNoFile(old, now))) changed.push(release);
    else if (strength(now) < strength(old)) weakened.push(release);
  }
  return { changed, weakened };
}

function differs(old: Checksum[], now: Checksum[]): boolean {
  const [had, has] = [digestsOf(old), digestsOf(now)];
  return now.some(({ file, algorithm, digest }) => {
    if (had.has(digest)) return false;
    const earlier = old.filter((one) => one.file === file && one.algorithm === algorithm);
    // Where files have no names, only a checksum that went away tells a change from a further file.
    return earlier.some((one) => file !== undefined || !has.has(one.digest));
  });
}

function keepsNoFile(old: Checksum[], now: Checksum[]): boolean {
  const had = digestsOf(old);
  const comparable = now.filter(({ algorithm }) => algorithm === old[0]?.algorithm);
  return comparable.length > 0 && !comparable.some(({ digest }) => had.has(digest));
}

function strength(checksums: Checksum[]): number {
  const rank = ({ algorithm }: Checksum): number => BY_STRENGTH.indexOf(algorithm) + 1 || BY_STRENGTH.length + 1;
  return checksums.reduce((best, checksum) => Math.max(best, rank(checksum)), 0);
}

function digestsOf(checksums: Checksum[]): Set<string> {
  return new Set(checksums.map(({ digest }) => digest));
}

function byRelease(checksums: Checksum[] = []): Map<string, Checksum[]> {
  const groups = new Map<string, Checksum[]>();
  for (const checksum of checksums) {
    const group = groups.get(keyOf(checksum)) ?? [];
    groups.set(keyOf(checksum), group);
    group.push(checksum);
  }
  return groups;
}

function keyOf({ name, version = '' }: Release): string {
  return `${name}\0${version}`;
}
