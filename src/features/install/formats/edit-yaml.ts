import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseAllDocuments,
  parseDocument,
  YAMLSeq,
} from 'yaml';
import { appendBlock, editText } from './edit-text.ts';

type Path = readonly [section: string, ...keys: string[]];

const READING = { logLevel: 'error', uniqueKeys: false } as const;
const WRITING = { lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false };

/** Adds an item to a list in YAML or JSON text. A lone value becomes the list's first item. */
export function appendInYaml(text: string, path: Path, item: unknown): string {
  return editSection(text, path, (document) => {
    const found = document.getIn(path, true);
    const list = isSeq(found) ? found : new YAMLSeq();
    if (isNode(found) && found !== list && !isEmpty(found)) list.add(found);
    list.add(document.createNode(item));
    list.flow &&= list.items.length > 1;
    if (list !== found) put(document, path, list);
  });
}

export function setInYaml(text: string, path: Path, value: unknown): string {
  return editSection(text, path, (document) => put(document, path, document.createNode(value)));
}

function isEmpty(node: unknown): node is Node {
  return isScalar(node) && node.value === null;
}

/** A key with nothing under it still has the comments that were written there. */
function put(document: Document, path: readonly string[], node: Node): void {
  const found = document.getIn(path, true);
  const parent = path.slice(0, -1);
  if (parent.length > 0 && isEmpty(document.getIn(parent, true))) put(document, parent, document.createNode({}));
  if (isEmpty(found)) node.commentBefore = [found.commentBefore, found.comment].filter(Boolean).join('\n') || undefined;
  else if (isScalar(found) && isScalar(node)) node.comment = found.comment;
  document.setIn(path, node);
}

/** Writing a whole document anew would reflow the user's other sections, so only one is rewritten. */
function editSection(saved: string, [section]: Path, edit: (document: Document) => void): string {
  const rewritten = (yaml: string): Document => {
    const document = parseDocument(yaml, READING);
    edit(document);
    return document;
  };
  return editText(saved, (text) => {
    const root = parseAllDocuments(text, READING).at(-1)?.contents;
    if (isMap(root) && root.flow) return `${JSON.stringify(rewritten(text).toJS(), null, 2)}\n`;

    const pair = isMap(root) ? root.items.findLast(({ key }) => isScalar(key) && key.value === section) : undefined;
    if (!pair) {
      const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length;
      return appendBlock(text.slice(0, end), rewritten('').toString(WRITING)) + text.slice(end);
    }
    const [start, last] = [pair.key.range[0], (pair.value ?? pair.key).range[1]];
    const end = text.indexOf('\n', last - 1) + 1 || text.length;
    const old = text.slice(start, end);
    const style = {
      ...WRITING,
      indentSeq: !/^( *)\S.*:\n\1- /m.test(old),
      indent: /\n( +)/.exec(old)?.[1]?.length ?? 2,
    };
    return text.slice(0, start) + rewritten(old).toString(style) + text.slice(end);
  });
}
