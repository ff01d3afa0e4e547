import type { Manifest } from '../../model/manifest.ts';

/** What a reader finds in a file. Its ecosystem and role follow from the file's name. */
export type Contents = Omit<Manifest, 'ecosystem' | 'role'>;

export function emptyContents(self?: string | null): Contents {
  return { self: self ?? undefined, dependencies: [], local: [], build: [], opaque: [] };
}

export function valuesOf<T>(table: Record<string, T> | null | undefined): T[] {
  return Object.values(table ?? {});
}

/** The entries of several optional tables, in order. */
export function entriesOf<T>(...tables: (Record<string, T> | null | undefined)[]): [string, T][] {
  return tables.flatMap((table) => Object.entries(table ?? {}));
}
