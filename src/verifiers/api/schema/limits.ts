import { type Change, narrowed, widened } from '../change.ts';
import type { Place } from '../openapi/place.ts';
import { keyword, type Variant } from '../openapi/variants.ts';
import type { SchemaScope } from './step.ts';

interface Limit {
  /** Larger is stricter, for a lower and an upper limit alike. */
  strictness: number;
  exclusive: boolean;
  text: string;
  at?: Place;
}

const LIMITS: Record<string, string[]> = {
  string: ['minLength', 'maxLength'],
  integer: ['minimum', 'maximum'],
  number: ['minimum', 'maximum'],
  array: ['minItems', 'maxItems', 'minContains', 'maxContains'],
  object: ['minProperties', 'maxProperties'],
};
const IMPLIED: Record<string, number> = { minLength: 0, minItems: 0, minProperties: 0, minContains: 1 };
const EXCLUSIVE: Record<string, string> = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };

export function compareLimits(base: Variant, head: Variant, scope: SchemaScope): Change[] {
  const keys = new Set(
    [base, head].flatMap(({ type }) => LIMITS[type] ?? (type === 'any' ? Object.values(LIMITS).flat() : [])),
  );
  const sent = scope.direction === 'request' ? base : head;
  const bounds = [...keys].flatMap((key) => {
    const [before, after] = [limitOf(base, key), limitOf(head, key)];
    const order = compareStrictness(after, before);
    if (order === 0) return [];
    const reason = `${key} changed from ${before.text} to ${after.text}`;
    const found = (order > 0 ? narrowed : widened)(scope.direction, reason, after.at ?? before.at ?? scope.at);
    return allValuesFit(sent, key, sent === base ? after : before)
      ? [{ ...found, class: 'additive' as const }]
      : [found];
  });
  return [...bounds, ...compareMultiples(base, head, scope), ...compareUniqueness(base, head, scope)];
}

function compareStrictness(a: Limit, b: Limit): number {
  return a.strictness === b.strictness ? Number(a.exclusive) - Number(b.exclusive) : a.strictness - b.strictness;
}

function limitOf({ parts, type }: Variant, key: string): Limit {
  const sign = key.startsWith('min') ? 1 : -1;
  let strictest: Limit = { strictness: IMPLIED[key] ?? -Infinity, exclusive: false, text: 'none' };
  const consider = (at: Place, exclusive: boolean): void => {
    const value = typeof at.value === 'number' || typeof at.value === 'string' ? sign * Number(at.value) : Number.NaN;
    if (Number.isNaN(value)) return;
    // Among integers "over 0" and "at least 1" are one limit.
    const whole = exclusive ? Math.floor(value) + 1 : Math.ceil(value);
    const bound = type === 'integer' ? { strictness: whole, exclusive: false } : { strictness: value, exclusive };
    const limit = { ...bound, text: `${at.value}${exclusive ? ' (exclusive)' : ''}`, at };
    if (compareStrictness(limit, strictest) >= 0) strictest = limit;
  };
  const exclusiveKey = EXCLUSIVE[key];
  for (const at of keyword(parts, key)) consider(at, !!exclusiveKey && at.parent?.read(exclusiveKey) === true);
  for (const at of exclusiveKey ? keyword(parts, exclusiveKey) : []) {
    consider(at, true);
    // The flag without its number still says that the server has a limit, and shuts its edge out.
    if (at.value === true && !strictest.at) strictest = { ...strictest, exclusive: true, text: 'exclusive', at };
  }
  return strictest;
}

/** A limit that every value of an enum meets shuts none of them out. */
function allValuesFit({ values }: Variant, key: string, { strictness, exclusive }: Limit): boolean {
  const fits = (json: string): boolean => {
    const value: unknown = JSON.parse(json);
    const size = (key.startsWith('min') ? 1 : -1) * (typeof value === 'string' ? [...value].length : Number(value));
    return exclusive ? size > strictness : size >= strictness;
  };
  return values !== undefined && [...values].every(fits);
}

function compareMultiples(base: Variant, head: Variant, { direction, at }: SchemaScope): Change[] {
  const [before, after] = [keyword(base.parts, 'multipleOf'), keyword(head.parts, 'multipleOf')];
  const implies = (own: Place[], { type }: Variant, others: Place[]): boolean => {
    const steps = [...own.map(({ value }) => Number(value)), ...(type === 'integer' ? [1] : [])];
    const isWhole = (ratio: number): boolean => ratio >= 0.5 && Math.abs(ratio - Math.round(ratio)) < 1e-9;
    return others.every(({ value }) => steps.some((step) => step === value || isWhole(step / Number(value))));
  };
  const reason = `multipleOf changed from ${before[0]?.value ?? 'none'} to ${after[0]?.value ?? 'none'}`;
  const place = after[0] ?? before[0] ?? at;
  return [
    ...(implies(before, base, after) ? [] : [narrowed(direction, reason, place)]),
    ...(implies(after, head, before) ? [] : [widened(direction, reason, place)]),
  ];
}

function compareUniqueness(base: Variant, head: Variant, { direction }: SchemaScope): Change[] {
  const [before, after] = [base, head].map(({ parts }) => keyword(parts, 'uniqueItems').find(({ value }) => value));
  if (after && !before) return [narrowed(direction, 'items must now be unique', after)];
  return before && !after ? [widened(direction, 'items need no longer be unique', before)] : [];
}
