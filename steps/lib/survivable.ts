const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const SECRET_NAME = String.raw`(?:key|pass|pwd|secret|contrase)[\p{L}\w]*`;
const QUOTED = String.raw`(['"\x60])\w(?:(?!\1).)*\1`;
const SECRET_VALUE = new RegExp(String.raw`(?<=${SECRET_NAME}[\]'"]{0,2} *[:=!>]{1,3} *)${QUOTED}`, 'giu');
const COMPARED_VALUE = new RegExp(String.raw`${QUOTED}(?= *[!=]{2,3} *\w*${SECRET_NAME})`, 'giu');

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
      // A quoted line of code may hold a real one. Left out here, it reaches no model and the digest still fits.
      .replace(SECRET_VALUE, '$1…$1')
      .replace(COMPARED_VALUE, '$1…$1')
  );
}
