import type { Manifest } from '../../model/manifest.ts';

/** What a reader finds in a file. Its ecosystem and role follow from the file's name. */
export type Contents = Omit<Manifest, 'ecosystem' | 'role'>;

/** The `opaque` part of a manifest that is a program, where any edit may change what gets installed. */
export const COMPUTED = 'a dependency with a computed name';

export function emptyContents(self?: string | null): Contents {
  return { self: self ?? undefined, dependencies: [], local: [], build: [], opaque: [] };
}

export function addTool(contents: Contents, name: string, version: string | undefined): void {
  contents.build.push(name);
  contents.tools ??= [];
  contents.tools.push({ name, version });
}

export function addScripted(contents: Contents, name: string): void {
  contents.scripted ??= [];
  contents.scripted.push(name);
}

/** Replaces each reference whose value is known. Values may refer to each other, even in a circle. */
export function expandReferences(text: string, reference: RegExp, lookUp: (key: string) => string | undefined): string {
  let expanded = text;
  for (let round = 0; round < 5 && expanded.length < 1000; round++)
    expanded = expanded.replace(reference, (written, key) => lookUp(key) ?? written);
  return expanded;
}

export function valuesOf<T>(table: Record<string, T> | null | undefined): T[] {
  return Object.values(table ?? {});
}

/** The entries of several optional tables, in order. */
export function entriesOf<T>(...tables: (Record<string, T> | null | undefined)[]): [string, T][] {
  return tables.flatMap((table) => Object.entries(table ?? {}));
}
