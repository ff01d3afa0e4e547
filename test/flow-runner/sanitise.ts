const CUT_AT = 50_000;

const KEYWORD = String.raw`(?:(?:api|auth|service|account|db|database|priv|private|client)_?key|(?:db|database|key)_?pass|password|passwd|pwd|secret|contrase[nñ]a)\w*`;
/** A backtick counts as a quote, and a value runs across lines to the last closing quote that it can reach. */
const QUOTED = String.raw`(?<quote>['"\x60])(?<value>(?=\w)[^\v'"]*[^\v,'"\x60])\k<quote>`;
const ASSIGNMENTS = [
  String.raw`${KEYWORD}[\]'"]{0,2}(?::|\s*(?:={1,3}|!==?|=>))\s*${QUOTED}`,
  String.raw`${QUOTED}\s*[!=]{2,3}\s*\w*${KEYWORD}`,
  String.raw`${KEYWORD}\S{0,50}?\s*${QUOTED};`,
].map((source) => new RegExp(source, 'gi'));
const TOKENS = /glpat-[\w-]{20,}|AKIA[\dA-Z]{16}|:\/\/[^:/?#@\s]+:[^:/?#@\s]+@|BEGIN (?:\w+ )?PRIVATE KEY/g;

/** What the engine does to the result of every tool. */
export function redact(response: string) {
  const blank = (match: string, quote: string, value: string) =>
    match.replace(quote + value, () => `${quote}[REDACTED]`);
  return ASSIGNMENTS.reduce((text, pattern) => text.replace(pattern, blank), response.replace(TOKENS, '[REDACTED]'));
}

/** The changes to a command's output that could touch ours: secrets and comments go, and long output is cut. */
export function sanitise(response: string) {
  return redact(response.slice(0, CUT_AT))
    .replace(/(<|\\u003c)!--.*?(-->|$)/gis, '')
    .replace(/(^|\n|\\n)\s*\[(\/\/|comment)\]:\s*\S*\s*\([^)]*\)/gi, '$1')
    .replace(/```\s*mermaid\b.*?```/gis, (block) => block.replace(/%%\{.*?\}%%|^\s*%%.*?$/gms, ''))
    .replace(/[\u{E0000}-\u{E007F}]/gu, '')
    .replace(/<(\/?(?:system|goal|truncation_notice|truncated_tool_output))>/g, '&lt;$1&gt;');
}
