/** One line that a terminal or a job log shows as it is: no escape sequence, line break or reordering of text. */
export function plain(text: string): string {
  return text.replace(/[\t\n\r\u2028\u2029]+/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}\p{Surrogate}]/gu, '\uFFFD');
}
