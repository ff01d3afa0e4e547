const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Backslash escapes as Android and Apple resources share them. */
export function unescapeText(text: string): string {
  return text.replace(/\\(?:[uU]([0-9a-fA-F]{4})|(.))/gs, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (LETTERS[letter] ?? letter),
  );
}
