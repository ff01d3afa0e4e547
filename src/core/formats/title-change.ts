const AS_HTML = /^(?:<p>|<div>)?changed title from <code[^>]*>(.*)<\/code> to <code[^>]*>(.*)<\/code>/;
const AS_MARKDOWN = /^changed title from \*\*(.*)\*\* to \*\*(.*)\*\*$/;
const DIFF_MARKUP = /<[^>]*>|\{[-+]|[-+]\}|\\/g;

/** The two titles in GitLab's system note about a change of title, good enough to find a hold mark in. */
export function readTitleChange(note: string): { from: string; to: string } | undefined {
  const [, from, to] = (AS_HTML.exec(note) ?? AS_MARKDOWN.exec(note) ?? []).map((title) =>
    title.replace(DIFF_MARKUP, '').replaceAll('&#39;', "'"),
  );
  return from === undefined || to === undefined ? undefined : { from, to };
}
