import type { Checksum } from '../../model/manifest.ts';
import type { Contents } from './contents.ts';

/** Adds every checksum in a field such as `sha512-…  sha1-…`, `sha256:…` or `sha256=…`. */
export function addChecksums(
  contents: Contents,
  of: Pick<Checksum, 'name' | 'version' | 'file'>,
  written: string | null | undefined,
): void {
  for (const one of written?.split(/[\s,]+/).filter(Boolean) ?? []) {
    const [, algorithm = 'unnamed', digest = one] = /^([a-z]\w{1,20})[-:=](.+)/i.exec(one) ?? [];
    contents.checksums ??= [];
    contents.checksums.push({
      ...of,
      algorithm: algorithm.toLowerCase(),
      digest: /^[\da-f]+$/i.test(digest) ? digest.toLowerCase() : digest,
    });
  }
}

/** An npm package has one archive to a version. From git it has one to a commit, which `address` names. */
export function npmArchive(address: string | undefined): string {
  const isGit = /^git|^github:|\.git\b|\/\/codeload\./.test(address ?? '');
  return (isGit && /[\da-f]{40}/.exec(address ?? '')?.[0]) || 'package';
}
