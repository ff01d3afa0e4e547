import { isAlias, isCollection, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { JsonPointer, Parsed } from '../../../core/formats/parsed.ts';
import { type ErrorCode, messageOf, PermitError } from '../../../core/model/errors.ts';

/** The YAML parser needs about a hundred times a file's size in memory. */
const MAX_YAML_BYTES = 16 * 1024 * 1024;
const MAX_ALIASED_VALUES = 1_000_000;

type Refuse = (code: ErrorCode, offset: number, why: string) => never;

export function parseYaml(path: string, text: string): Parsed {
  if (text.length > MAX_YAML_BYTES) {
    throw new PermitError('TOO_LARGE', `${path} is over the limit of 16 MB for YAML. Split it, or use JSON.`);
  }
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const refuse: Refuse = (code, offset, why) => {
    throw new PermitError(code, `${path}:${lineAt(offset)}: ${why}`);
  };
  // YAML counts a lone carriage return as a line break, and the library does not.
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const invalid = (offset: number, why: string): never =>
    refuse('UNREADABLE', offset, `not valid YAML (${why.replace(/; please use .*/, '')}). Fix the syntax.`);
  for (const { pos, message } of document.errors) invalid(pos[0], message);
  checkAliases(document.contents, refuse);
  try {
    return {
      root: document.toJS({ maxAliasCount: -1 }),
      linesOf: (pointers) => pointers.map((pointer) => lineAt(offsetOf(document.contents, pointer))),
    };
  } catch (error) {
    return invalid(0, messageOf(error));
  }
}

/** The library's own limit counts uses, which refuses a header shared by a few hundred operations. This counts size. */
function checkAliases(top: unknown, refuse: Refuse): void {
  const sizes = new Map<string, number | undefined>();
  let aliased = 0;
  const sizeOf = (node: unknown): number => {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (!isNode(node)) return 0;
    if (isAlias(node)) {
      const offset = node.range?.[0] ?? 0;
      const fault = sizes.has(node.source) ? 'contains itself. Use $ref' : 'has no anchor. Define it first';
      const size = sizes.get(node.source) ?? refuse('UNREADABLE', offset, `alias *${node.source} ${fault}.`);
      aliased += size;
      if (aliased > MAX_ALIASED_VALUES) {
        refuse('TOO_LARGE', offset, 'aliases expand past the limit of a million values. Use $ref.');
      }
      return size;
    }
    if (node.anchor) sizes.set(node.anchor, undefined);
    let size = 1;
    if (isCollection(node)) for (const item of node.items) size += sizeOf(item);
    if (node.anchor) sizes.set(node.anchor, size);
    return size;
  };
  sizeOf(top);
}

function offsetOf(top: unknown, pointer: JsonPointer): number {
  let [node, offset] = [top, 0];
  for (const key of pointer) {
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key) : null;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}
