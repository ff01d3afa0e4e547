/** `count(1, 'test')` is "1 test", `count(1200, 'test')` is "1,200 tests". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  // Intl.NumberFormat would load locale data, which costs more than the rest of a verification's wording.
  return `${String(n).replace(/\B(?=(\d{3})+$)/g, ',')} ${n === 1 ? singular : plural}`;
}

/** "a, b, c and 4 more". */
export function listOf(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function shortSha(commit: string): string {
  return commit.slice(0, 8);
}

/** Cuts foreign text to a length, and keeps it valid UTF-16 so that it can be signed and sent. */
export function clip(text: string, most: number): string {
  const clipped = text.length > most ? `${text.slice(0, most - 1)}…` : text;
  return clipped.replace(/\p{Surrogate}/gu, '\uFFFD');
}
