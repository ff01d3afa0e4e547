import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from 'yaml';
import { type Entries, MalformedCatalog, type Message, plainMessage } from './catalog.ts';
import { parseLocale } from './locale.ts';

/** Aliases can make a small file endless. */
const MAX_ALIASED_NODES = 100_000;
const MAX_DEPTH = 100;

/** Rails YAML, whose one root key is the locale, or plain nested YAML. */
export function readYaml(text: string): Entries {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) throw new MalformedCatalog(`Invalid YAML: ${error.message}`, lineAt(error.pos[0]));

  const anchoredBy = resolveAliases(document);
  const messages: Message[] = [];
  let aliased = 0;
  function walk(node: unknown, path: string[], line: number, aliases: number): void {
    if (path.length + aliases > MAX_DEPTH || (aliases > 0 && ++aliased > MAX_ALIASED_NODES)) {
      throw new MalformedCatalog('Nesting or aliases go too far', line);
    }
    if (isAlias(node)) {
      const anchored = anchoredBy.get(node);
      if (!anchored) throw new MalformedCatalog(`Invalid YAML: no anchor named ${node.source}`, line);
      walk(anchored, path, line, aliases + 1);
    } else if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) walk(item, [...path, String(index)], line, aliases);
    } else if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        const [name, at] = [nameOf(key), lineAt(key.range?.[0])];
        if (name !== '<<') walk(value, [...path, name], at, aliases);
        else for (const merged of isSeq(value) ? value.items : [value]) walk(merged, path, at, aliases);
      }
    } else if (isScalar(node) && path.length > 0) {
      const isSymbol = node.type === 'PLAIN' && /^:[\w.]+$/.test(String(node.value));
      const isText = node.value === null || (typeof node.value === 'string' && !isSymbol);
      messages.push({ ...plainMessage(path.join('.'), String(node.value ?? ''), line), fixed: !isText });
    }
  }

  const root = document.contents;
  if (root && !isMap(root) && !(isScalar(root) && root.value === null)) {
    throw new MalformedCatalog('Expected a YAML mapping of keys to texts', lineAt(root.range[0]));
  }
  const only = isMap(root) && root.items.length === 1 ? root.items[0] : undefined;
  const name = isScalar(only?.key) ? nameOf(only.key) : '';
  const isText = isScalar(only?.value) && only.value.value !== null;
  const locale = parseLocale(name) && !isText ? name : undefined;
  walk(locale ? only?.value : root, [], 1, 0);
  return { messages, locale };
}

/** In one pass: `Alias.resolve` searches the whole document each time. */
function resolveAliases(document: Document): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>();
  const resolved = new Map<Alias, Node | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) resolved.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return resolved;
}

function nameOf(key: { source?: string; value: unknown }): string {
  return (key.source ?? String(key.value)).replace(/^:(?=\w)/, '');
}
