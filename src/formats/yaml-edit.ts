import { type Document, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { PermitError } from '../model/errors.ts';

/** The text of a YAML or JSON file after an edit, with its comments and line endings. Unchanged data, unchanged text. */
export function editYaml(text: string, file: string, edit: (document: Document) => void): string {
  const document: Document = parseDocument(text.replaceAll('\r\n', '\n'), { prettyErrors: false });
  const before = document.errors.length === 0 && JSON.stringify(document);
  if (!before || !(isMap(document.contents) || before === 'null'))
    throw new PermitError('UNREADABLE', `${file} is not a YAML mapping. Correct it, then run this again.`);
  if (!isMap(document.contents)) document.contents = document.createNode({});
  edit(document);
  if (JSON.stringify(document) === before) return text;
  const edited = file.endsWith('.json')
    ? `${JSON.stringify(document, null, 2)}\n`
    : document.toString({ lineWidth: 0, flowCollectionPadding: /[[{] \w/.test(text) });
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

/** Appends to the list at `section.key`, where either may be missing or empty, and the list may be its only item. */
export function appendTo(document: Document, section: string, key: string, item: string): void {
  const replace = (path: string[], value: unknown): void => {
    const old = document.getIn(path, true);
    const commentBefore = isScalar(old) ? [old.commentBefore, old.comment].filter(Boolean).join('\n') : undefined;
    document.setIn(path, Object.assign(document.createNode(value), { commentBefore }));
  };
  if (!isMap(document.get(section))) replace([section], {});
  const list = document.getIn([section, key]);
  if (isSeq(list)) list.add(document.createNode(item));
  else replace([section, key], list === undefined || list === null ? [item] : [list, item]);
}
