import type { ColumnType } from '../observations.ts';

/** The most digits of each. */
const INTEGERS: Record<string, number> = { smallint: 5, integer: 10, bigint: 19 };
const FLOATS: Record<string, number> = { real: 6, 'double precision': 15 };
const TEXTS = ['text', 'character varying', 'character', 'bpchar', 'citext'];

interface Shape {
  base: string;
  /** A length, or a precision. Infinite when none is given. */
  size: number;
  scale: number;
}

/** Whether the old type holds values that the new one refuses or cuts. When in doubt it is not: the rewrite is still seen. */
export function narrows(from: ColumnType, to: ColumnType): boolean {
  if (from.labels && to.labels) return from.labels.some((label) => !to.labels?.includes(label));
  const [old, next] = [shapeOf(from), shapeOf(to)];
  if (TEXTS.includes(old.base)) return !TEXTS.includes(next.base) || next.size < old.size;
  if (TEXTS.includes(next.base)) return next.size < (old.base === 'uuid' ? 36 : (INTEGERS[old.base] ?? 0));
  if (old.base in FLOATS && next.base in FLOATS) return (FLOATS[next.base] ?? 0) < (FLOATS[old.base] ?? 0);
  const [had, has] = [digitsOf(old), digitsOf(next)];
  if (had && has) return has.whole < had.whole || has.fraction < had.fraction;
  if (had) return next.base === 'boolean';
  if (old.base in FLOATS) return next.base in INTEGERS;
  if (/^time/.test(old.base) && /^(time|date)/.test(next.base)) {
    const losesHalf = old.base.startsWith('timestamp') && !next.base.startsWith('timestamp');
    return losesHalf || Math.min(next.size, 6) < Math.min(old.size, 6);
  }
  return old.base.startsWith('bit') && next.size < old.size;
}

function shapeOf({ name }: ColumnType): Shape {
  const [, size, scale] = /\((\d+)(?:,(-?\d+))?\)/.exec(name) ?? [];
  // An extension's type is printed with its schema, or without, by the session's search path.
  const base = name.replace(/\(.*\)|\[\]|^.*\./g, '');
  return { base, size: Number(size ?? Infinity), scale: Number(scale ?? 0) };
}

function digitsOf({ base, size, scale }: Shape): { whole: number; fraction: number } | undefined {
  if (base === 'numeric') return { whole: size - scale, fraction: size === Infinity ? size : scale };
  const whole = INTEGERS[base];
  return whole === undefined ? undefined : { whole, fraction: 0 };
}
