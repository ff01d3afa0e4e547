import { COMPUTED } from '../formats/manifests/contents.ts';
import { isUnreadManifest, manifestKind } from '../formats/manifests/names.ts';
import type { DiffFacts } from '../guards/diff-facts.ts';
import { lineNaming, type ManifestChange, manifestChanges } from '../guards/manifest-changes.ts';
import { fileNameOf } from '../guards/paths.ts';
import type { DiffLine, FileChange } from '../model/change.ts';
import type { Manifest } from '../model/manifest.ts';
import { matchUp } from '../model/match-up.ts';
import { clip, count, listOf } from '../model/words.ts';
import { isFixturePath } from '../policy/path-rules.ts';
import type { ClaimCheck } from './check.ts';

interface Note {
  message: string;
  file?: string;
  line?: number;
}

export interface DependencyFinding {
  verdict: 'verified' | 'contradicted' | 'unverifiable';
  reason: string;
  evidence: Note[];
}

/** What the repository held before, by `identity`. */
interface Known {
  members: Set<string>;
  /** Taken out of one manifest by this change, so free to appear in another. */
  released: Set<string>;
  declared: Set<string>;
  /** The words of manifests that could not be read, any of which may be a package. */
  mentioned: Set<string>;
}

const MAX_NOTES = 20;
const VENDORED = /(^|\/)(vendor|node_modules|third[_-]?party)\/./;

export const noNewDependencies: ClaimCheck = {
  name: 'no_new_dependencies',
  guide: 'no manifest gains a third-party package (a version bump is not new)',
  judge: (facts) => judgeDependencies(facts),
};

export function judgeDependencies(facts: DiffFacts): DependencyFinding {
  const changed = manifestChanges(facts.changes, 'manifest');
  const doubts = [...facts.changes.flatMap(unreadDoubt), ...changed.flatMap((manifest) => doubtsAbout(manifest))];
  const added: { name: string; change: FileChange }[] = [];
  const changedPaths = new Set(changed.filter(({ after }) => after).map(({ change }) => change.path));
  let known: Known | undefined;

  for (const manifest of changed.filter(({ unreadable }) => !unreadable)) {
    const { change, after } = manifest;
    // A requirements file beside its `.in` is a lockfile in all but name.
    const input = change.path.replace(/\.txt$/, '.in');
    if (!after || (input !== change.path && changedPaths.has(input))) continue;
    for (const name of gainedNames(manifest)) {
      known ??= whatWasKnown(facts, changed);
      const id = identity(after, name);
      if (known.members.has(id) || known.released.has(id)) continue;
      const excuse = facts.manifests.has(input)
        ? 'is new in a file compiled from one that did not change'
        : excuseFor(name, id, manifest, known);
      if (excuse) doubts.push({ message: `${clip(name, 100)} ${excuse}`, file: change.path });
      else added.push({ name, change });
    }
  }

  if (added.length > 0) {
    const names = [...new Set(added.map(({ name }) => clip(name, 100)))];
    return {
      verdict: 'contradicted',
      reason: `${count(names.length, 'new dependency', 'new dependencies')}: ${listOf(names)}`,
      evidence: added.slice(0, MAX_NOTES).map(({ name, change }) => ({
        message: `${clip(name, 100)} is new`,
        file: change.path,
        line: lineNaming(change, name),
      })),
    };
  }
  if (doubts[0]) return { verdict: 'unverifiable', reason: doubts[0].message, evidence: doubts.slice(0, MAX_NOTES) };
  return {
    verdict: 'verified',
    reason:
      changed.length === 0
        ? 'no manifest changed'
        : `${count(changed.length, 'manifest')} changed, with no new third-party package`,
    evidence: changed.slice(0, MAX_NOTES).map(({ change }) => ({ message: 'no new package', file: change.path })),
  };
}

/** A Go module's major version is part of its path, and a version bump is not new. */
function identity({ ecosystem }: Manifest, name: string): string {
  const plain = ecosystem === 'go' ? name.replace(/[/.]v\d+$/, '') : name;
  return `${ecosystem}:${ecosystem === 'cargo' ? plain.replaceAll('_', '-') : plain}`.toLowerCase();
}

function identities(manifest: Manifest | undefined): string[] {
  return manifest?.dependencies.map(({ name }) => identity(manifest, name)) ?? [];
}

function directIdentities(manifest: Manifest | undefined): string[] {
  return identities(
    manifest && { ...manifest, dependencies: manifest.dependencies.filter(({ indirect }) => !indirect) },
  );
}

function gainedNames({ before, after }: ManifestChange): string[] {
  const had = new Set(identities(before));
  const gained = after?.dependencies.filter(({ name, indirect }) => !indirect && !had.has(identity(after, name)));
  return [...new Set(gained?.map(({ name }) => name))];
}

function whatWasKnown(facts: DiffFacts, changed: ManifestChange[]): Known {
  const unchanged = [...facts.manifests]
    .filter(([path]) => manifestKind(path)?.role !== 'lockfile' && !isFixturePath(path))
    .map(([, file]) => file);
  const real = changed.filter(({ change }) => !isFixturePath(change.path));
  const earlier = [...unchanged.map(({ manifest }) => manifest), ...real.map(({ before }) => before)];
  const present = [...unchanged.map(({ manifest }) => manifest), ...real.map(({ after }) => after)];
  const unclear = (manifest: Manifest | undefined): boolean => !manifest || manifest.opaque.length > 0;
  const unreadTexts = [
    ...unchanged.filter(({ manifest }) => unclear(manifest)).map(({ text }) => text),
    ...real.filter(({ before }) => unclear(before)).map(({ change }) => change.before),
    ...facts.changes
      .filter(({ oldPath }) => isUnreadManifest(oldPath) || /(?:^|\/)tox\.ini$/.test(oldPath))
      .map(({ before }) => before),
  ];
  return {
    members: new Set(present.flatMap((manifest) => (manifest?.self ? [identity(manifest, manifest.self)] : []))),
    released: new Set(
      real.flatMap(({ before, after, unreadable }) => {
        const kept = new Set(identities(after));
        const keptDirect = new Set(directIdentities(after));
        // What a Cargo member now inherits, it has handed to its workspace.
        const handedOver = directIdentities(before).filter((id) => !keptDirect.has(id));
        return unreadable ? [] : [...identities(before).filter((id) => !kept.has(id)), ...handedOver];
      }),
    ),
    declared: new Set(
      earlier.flatMap((manifest) => [
        ...identities(manifest),
        ...(manifest?.build.map((name) => identity(manifest, name)) ?? []),
      ]),
    ),
    mentioned: new Set(unreadTexts.flatMap((text) => wordsOf(text ?? ''))),
  };
}

function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/[_.]/g, '-')
      .match(/[a-z\d@][a-z\d/-]*/g) ?? []
  );
}

function excuseFor(name: string, id: string, manifest: ManifestChange, known: Known): string | undefined {
  const { change, guessed } = manifest;
  if (guessed) return 'is new, in what looks like a requirements file';
  // This file lists indirect packages too, and does not say which they are.
  if (/packages\.config$/i.test(change.path) && bumpsAny(manifest))
    return 'is new, but an update may have brought it in';
  if (isFixturePath(change.path)) return 'is new, but in a manifest that looks like test data';
  if (VENDORED.test(change.path)) return 'is new, but in the manifest of a vendored package';
  if (known.declared.has(id)) return 'is new to this manifest, but the repository already uses it';
  if (known.mentioned.has(wordsOf(name).at(-1) ?? '')) return 'may have moved here from a manifest that cannot be read';
  return undefined;
}

function bumpsAny({ before, after }: ManifestChange): boolean {
  const versions = new Map(before?.dependencies.map(({ name, version }) => [name, version]));
  return after?.dependencies.some(({ name, version }) => versions.has(name) && versions.get(name) !== version) ?? false;
}

function unreadDoubt(change: FileChange): Note[] {
  const mayGain =
    change.status !== 'deleted' && (change.binary || !onlyBumpsOrRemoves(change) || !isUnreadManifest(change.oldPath));
  if (!isUnreadManifest(change.path) || !mayGain) return [];
  return [{ message: `${fileNameOf(change.path)} changed, and its format is not read`, file: change.path }];
}

/** Every added line is a removed one with another version number. In an address, a number may be a host. */
function onlyBumpsOrRemoves({ added, removed }: FileChange): boolean {
  const shape = ({ text }: DiffLine): string =>
    /(?<!<)\/(?!>)/.test(text)
      ? text
      : text.replace(/(?<![\w.-])v?\d+(?:\.\d+)+(?:-(?:alpha|beta|rc)[.\d]*)?(?![\w]|\.\d)/g, '0');
  // Taking a comment mark away brings a declaration to life.
  const uncomments = removed.some(({ text }) => /\/\*|\*\/|<!--|-->|'''|"{3}/.test(text));
  return !uncomments && matchUp(removed, added, (line) => `.${shape(line)}`).gained.length === 0;
}

function doubtsAbout({ change, before, after, unreadable }: ManifestChange): Note[] {
  const note = (message: string): Note => ({ message: clip(message, 200), file: change.path });
  const name = fileNameOf(change.path);
  if (unreadable) return change.status === 'deleted' ? [] : [note(`${name} changed and cannot be read`)];
  if (!after) return [];
  const had = new Set([...(before?.build ?? []), ...(before?.opaque ?? [])]);
  const sources = new Set(before?.dependencies.map(({ name, source }) => `${name} ${source}`));
  const names = new Set(before?.dependencies.map(({ name }) => name));
  // In a program, any edit may change what a computed name comes to.
  const hidden = after.opaque.filter(
    (part) =>
      !had.has(part) ||
      (part === COMPUTED && (change.binary || !onlyBumpsOrRemoves(change))) ||
      (after.ecosystem === 'bundler' && part.includes('computed')),
  );
  return [
    ...after.build
      .filter((plugin) => !had.has(plugin) && !names.has(plugin))
      .map((plugin) => note(`the build now uses ${plugin}`)),
    ...hidden.map((part) => note(`${name} has ${part}, which cannot be checked`)),
    ...after.dependencies
      .filter(({ name, source }) => source !== undefined && names.has(name) && !sources.has(`${name} ${source}`))
      .map(({ name, source }) => note(`${name} now comes from ${source}`)),
  ];
}
