/** Lines of Ruby without comments, with a call that goes on over several lines joined into one. */
export function rubyStatements(text: string): string[] {
  const statements: string[] = [];
  let pending = '';
  for (const line of text.replace(/^=begin\b.*?(^=end\b|$(?!.))/gms, '').split('\n')) {
    const code = line.replace(/("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)|#.*/g, '$1').trim();
    if (code === '') continue;
    pending += ` ${code.replace(/\\$/, '')}`;
    if (/[,(\\]$/.test(code)) continue;
    statements.push(pending.trim());
    pending = '';
  }
  return pending ? [...statements, pending.trim()] : statements;
}

/** The name and version requirements that open a call's arguments, if the name is a plain literal. */
export function gemArguments(text: string): { name: string; version?: string } | undefined {
  const [opening, name] = /^[\s(]*(?:["']|%q[<({])([\w.-]+)["'>)}](?:\.freeze)?(?!\s*\+)/.exec(text) ?? [];
  if (!opening || !name) return undefined;
  const ranges = text.slice(opening.length).matchAll(/\s*,[\s[]*["']([~<>=!\d][^"']*)["'](?:\.freeze)?/gy);
  return { name, version: Array.from(ranges, ([, range]) => range).join(', ') || undefined };
}

/** The value of `key: 'value'` or `:key => 'value'`. Empty if it is there but is not a literal. */
export function rubyOption(text: string, key: string): string | undefined {
  const found = new RegExp(`(?:\\b${key}:|:${key}\\s*=>)\\s*(?:["']([^"']*)["'])?`).exec(text);
  return found ? (found[1] ?? '') : undefined;
}
