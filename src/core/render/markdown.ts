import { plain } from './plain.ts';

/** A code span that the text cannot close. GitLab finds no mention, reference or markup in one. */
export function code(foreign: string): string {
  const content = plain(foreign).trim() || '…';
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${fence}${pad}${content}${pad}${fence}`;
}

const INERT = /^\(?(\p{L}[\p{L}\p{M}']*(-\p{L}+)*|\d[\d,.]*%?|›)\)?[.,;:]?$/u;

/** A sentence that may quote foreign text. Plain words stay as they are, and all else goes in code spans, a quotation in one. */
export function text(foreign: string): string {
  const inert = (word: string): string => {
    if (INERT.test(word)) return word;
    const [, body = '', punctuation = ''] = /^(.+?)((?<!\.)\.|[,;:]?)$/su.exec(word) ?? [];
    return code(body) + punctuation;
  };
  return (plain(foreign).match(/"[^"]{1,200}"\S*|\S+/g) ?? []).map(inert).join(' ');
}

/** Only to a web address; any other stays text. */
export function link(label: string, url: string | undefined): string {
  return linked(text(label), url);
}

/** The same for a label that is Markdown already. */
export function linked(label: string, url: string | undefined): string {
  const target = url !== undefined && URL.canParse(url) ? new URL(url) : undefined;
  if (!target || !/^https?:$/.test(target.protocol)) return label;
  const escaped = target.href.replace(
    /[()\\`|@<>\s]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
  return `[${label}](${escaped})`;
}
