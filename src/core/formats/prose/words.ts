/** Joins alternatives into one group of a pattern. */
export function anyOf(...patterns: string[]): string {
  return `(?:${patterns.join('|')})`;
}

/** Matches a text that is one of these, whole. */
export function wholly(...patterns: string[]): RegExp {
  return new RegExp(`^${anyOf(...patterns)}$`, 'i');
}

/** Matches a text that holds one of these words. */
export function mentioning(...patterns: string[]): RegExp {
  return new RegExp(`\\b${anyOf(...patterns)}\\b`, 'i');
}
