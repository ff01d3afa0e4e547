/** One line that a terminal or a job log shows as it is: no escape sequence, line break or reordering of text. */
export function plain(text: string): string {
  return text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}\p{Surrogate}]/gu, '\uFFFD');
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the codes that set a colour
const COLOUR_OR_CONTROL = /(\x1b\[[\d;]*m)|(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** The same for a whole report, which keeps its lines and, if asked, its colours. */
export function plainLines(text: string, colour = false): string {
  return text.replaceAll('\r\n', '\n').replace(COLOUR_OR_CONTROL, (_, code?: string) => (colour && code) || '\uFFFD');
}

/** JSON that parses to the same value, and that a terminal shows as it is. `JSON.stringify` escapes only some controls. */
export function plainJson(value: unknown, indent?: number): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu, escaped);
}
