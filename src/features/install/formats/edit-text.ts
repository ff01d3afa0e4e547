/** Edits a file's text as if it had plain line feeds and no byte order mark, and gives it back as it was saved. */
export function editText(text: string, edit: (plain: string) => string): string {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const plain = text.slice(mark.length).replaceAll('\r\n', '\n');
  const edited = edit(plain);
  if (edited === plain) return text;
  return mark + (text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}

/** Adds a block after a blank line. */
export function appendBlock(text: string, block: string): string {
  if (text.trim() === '') return block;
  return `${text}${text.endsWith('\n') ? '' : '\n'}${text.endsWith('\n\n') ? '' : '\n'}${block}`;
}
