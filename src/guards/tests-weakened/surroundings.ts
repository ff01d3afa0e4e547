import type { Line, Source } from '../source/source.ts';

const NAMED_FUNCTION =
  /\b(?:function|def|fn|void|macro_rules!|func(?: \([^()]*\))?) +(\w+)|\b(?:const|let|var) (\w+) = .*(?:=>|function)|^(\w+) := func\b|^(?:(?:private|static|public|protected) )+[\w<>[\], ]+ (\w+)\(/;
const HOOK = /^(?:[\w.]{0,20}\.)?(?:before|after|around|set_?up|tear_?down|TestMain)/i;

/** The lines that a place is indented under, innermost first, back to `from`. Bounded, as nesting may be hostile. */
export function headersAbove(source: Source, at: number, from = 0): Line[] {
  const headers: Line[] = [];
  for (let line = source.lineAt(at).parent; line && line.start >= from && headers.length < 8; line = line.parent) {
    headers.push(line);
  }
  return headers;
}

/** The name of the helper function that holds a place, or `hook` for set-up and tear-down code. */
export function functionAround(source: Source, at: number): string | undefined {
  for (const line of [source.lineAt(at), ...headersAbove(source, at)]) {
    const text = source.peek(line);
    const name = NAMED_FUNCTION.exec(text)?.slice(1).find(Boolean);
    if (HOOK.test(name ?? text)) return 'hook';
    if (name) return name;
  }
  return undefined;
}

/** A statement of the code that begins at `from` runs only when an `if` lets it. */
export function isUnderCondition(source: Source, at: number, from: number): boolean {
  const line = source.lineAt(at);
  const sameLine = source.language === 'ruby' ? line : { start: line.start, end: at };
  if (/\b(?:if|unless)\b/.test(source.peek(sameLine))) return true;
  return headersAbove(source, at, from).some((header) =>
    /^(?:\} *)?(?:if|unless|else|elif|elsif)\b/.test(source.peek(header)),
  );
}
