import { hash } from 'node:crypto';
import { SEGMENT_RECORDS, segmentPath } from '../../core/ledger/layout.ts';

/** A tree's entries in git's format: those that are finished, and the one that the newest record is under. */
interface Folder {
  finished: Buffer;
  name: string;
  entry: Buffer;
}

/** Git's ids for a commit's tree, and for its newest segment. */
export interface Expected {
  tree: string;
  blob: string;
}

/**
 * Works out git's id for the tree that each record's commit must have, which spares reading every version of every
 * segment. Call it for each segment in turn, with its lines; `segments` has the ids that they have at the tip.
 */
export function expectedTrees(segments: readonly string[]): (first: number, lines: readonly string[]) => Expected[] {
  const algorithm = segments[0]?.length === 40 ? 'sha1' : 'sha256';
  let scratch = Buffer.alloc(0);
  const idOf = (type: string, ...parts: Buffer[]): string => {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const header = `${type} ${length}\0`;
    // A new buffer for each object would cost as much as its hash.
    if (scratch.length < header.length + length) scratch = Buffer.alloc(2 * (header.length + length));
    const end = parts.reduce((at, part) => at + part.copy(scratch, at), scratch.write(header));
    return hash(algorithm, scratch.subarray(0, end));
  };
  const folders = new Map<string, Folder>();

  return (first, lines) => {
    const names = segmentPath(first).split('/');
    const path = names.map((name, depth) => {
      const at = names.slice(0, depth).join('/');
      const before = folders.get(at);
      const entry = Buffer.from(`${depth === names.length - 1 ? 100644 : 40000} ${name}\0`);
      const finished = !before ? [] : before.name === name ? [before.finished] : [before.finished, before.entry];
      const folder = {
        finished: Buffer.concat(finished),
        name,
        entry: Buffer.concat([entry, Buffer.from(segments[0] ?? '', 'hex')]),
      };
      folders.set(at, folder);
      return folder;
    });
    const rootWith = (blob: string): string =>
      path.reduceRight((id, { finished, entry }) => {
        entry.write(id, entry.length - id.length / 2, 'hex');
        return idOf('tree', finished, entry);
      }, blob);

    const text = Buffer.from(`${lines.join('\n')}\n`);
    let end = 0;
    const trees = lines.map(() => {
      end = text.indexOf(0x0a, end) + 1;
      const blob = idOf('blob', text.subarray(0, end));
      return { tree: rootWith(blob), blob };
    });
    // Later commits hold the segment as it is stored, so a fault in it is not laid on them.
    rootWith(segments[first / SEGMENT_RECORDS] ?? '');
    return trees;
  };
}
