const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

/** The same Markdown, written so that the engine's clean-up of a step's output finds nothing to take out. */
export function survivable(lines: string): string {
  return (
    lines
      // Comments are stripped, to the end if one is left open. A file's name could open one.
      .replace(/<(?=[!?/a-z])|\\u003c/gi, '‹')
      .replace(/%(?=%)/g, '% ')
      .replace(/(?<=\[(?:\/\/|comment)\]):/gi, ' :')
      .replace(/[\u{E0000}-\u{E007F}]/gu, '')
      // After `secrets:`, a backtick before a letter opens a value, which is blanked across lines. Markdown drops the spaces.
      .replace(CODE_SPAN, (span, fence: string, content: string) =>
        content.startsWith(' ') ? span : `${fence} ${content} ${fence}`,
      )
  );
}
