import { PermitError } from '../../../core/model/errors.ts';
import type { ChangeClass } from '../change.ts';

/** The values at one place of a response, in each round that had any. A place inside a list has several in a round. */
type Rounds = readonly (readonly unknown[])[];
type Fields = Record<string, unknown>;

export interface Difference {
  class: ChangeClass;
  /** Such as `items[].price`; empty for the whole. */
  path: string;
  reason: string;
}

const MAX_DEPTH = 200;
/** A number, a date, a UUID or a hash: data, and not the name of a field. */
const DATA_KEY = /^\d[\d:.TZ+ -]*$|^(?=.*\d)[\da-f-]{12,}$/i;

/** Values are never compared, only their types and fields. What differs between the base's own rounds is no change. */
export function* compareShapes(base: Rounds, head: Rounds, path = '', depth = 0): Generator<Difference> {
  if (base.length === 0 || head.length === 0) return;
  if (depth > MAX_DEPTH) throw new PermitError('TOO_LARGE', `A response nests deeper than ${MAX_DEPTH} levels.`);
  yield* compareTypes(base, head, path);
  yield* compareLists(only(base, Array.isArray), only(head, Array.isArray), path, depth + 1);
  yield* compareObjects(only(base, isObject), only(head, isObject), path, depth + 1);
}

function* compareTypes(base: Rounds, head: Rounds, path: string): Generator<Difference> {
  const [before, after] = [typesIn(base), typesIn(head)];
  const isNew = (value: unknown): boolean => !before.includes(typeOf(value));
  if (after.every((type) => before.includes(type))) return;
  const reason = `type changed from ${before.join(' or ')} to ${after.join(' or ')}`;
  // A null shows nothing of the type that it stands in for.
  if (before.join() === 'null') yield { class: 'unsure', path, reason };
  else
    yield judged(
      'breaking',
      path,
      reason,
      base,
      head.map((values) => values.some(isNew)),
    );
}

function* compareLists(base: unknown[][][], head: unknown[][][], path: string, depth: number): Generator<Difference> {
  const [before, after] = [inside(base, (list) => list), inside(head, (list) => list)];
  if (head.length > 0 && after.length === 0 && before.length > 0 && before.length === base.length)
    yield { class: 'unsure', path, reason: 'the list is now empty, so its items cannot be compared' };
  yield* compareShapes(before, after, `${path}[]`, depth);
}

function* compareObjects(base: Fields[][], head: Fields[][], path: string, depth: number): Generator<Difference> {
  if (base.length === 0 || head.length === 0) return;
  const at = (key: string): string => (path ? `${path}.${key}` : key);
  const isData = dataKeysOf(base);
  const entries = (object: Fields): unknown[] =>
    Object.keys(object)
      .filter(isData)
      .map((key) => object[key]);
  const [hadEntries, hasEntries] = [inside(base, entries), inside(head, entries)];
  if (hasEntries.length === 0 && hadEntries.length === base.length)
    yield { class: 'unsure', path, reason: 'the map is now empty, so its entries cannot be compared' };
  yield* compareShapes(hadEntries, hasEntries, at('*'), depth);

  const [before, after] = [base.map(byField), head.map(byField)];
  for (const key of new Set([...before, ...after].flatMap((fields) => [...fields.keys()]))) {
    if (isData(key)) continue;
    const valuesIn = (rounds: Map<string, unknown[]>[]): unknown[][] => rounds.map((fields) => fields.get(key) ?? []);
    const [had, has] = [valuesIn(before), valuesIn(after)];
    const isInAll = (side: Fields[][]) => (values: unknown[], round: number) => values.length === side[round]?.length;
    if (!had.some(isFilled)) yield judged('additive', at(key), 'property added', base, has.map(isFilled));
    else if (had.every(isFilled) && !has.some(isFilled))
      yield judged(
        'breaking',
        at(key),
        'property removed',
        base,
        has.map(() => true),
      );
    else if (had.every(isInAll(base)) && !has.every(isInAll(head))) {
      const lacking = has.map((values, round) => !isInAll(head)(values, round));
      yield judged('breaking', at(key), 'property became optional', base, lacking);
    }
    yield* compareShapes(had.filter(isFilled), has.filter(isFilled), at(key), depth);
  }
}

/** A difference stands only if each side was seen more than once, and it showed in every round of the head. */
function judged(kind: ChangeClass, path: string, reason: string, base: Rounds, shown: readonly boolean[]): Difference {
  if (shown.includes(false)) return { class: 'unsure', path, reason: `${reason}, in some rounds only` };
  if (base.length < 2 || shown.length < 2)
    return { class: 'unsure', path, reason: `${reason}, seen in one round only` };
  return { class: kind, path, reason };
}

/** An object whose keys never come back in another round is a map by id, whatever its ids look like. */
function dataKeysOf(base: Fields[][]): (key: string) => boolean {
  const rounds = base.map((objects) => [...new Set(objects.flatMap(Object.keys))]).filter(isFilled);
  const keys = rounds.flat();
  return rounds.length > 1 && new Set(keys).size === keys.length ? () => true : (key) => DATA_KEY.test(key);
}

function byField(objects: readonly Fields[]): Map<string, unknown[]> {
  const fields = new Map<string, unknown[]>();
  for (const [key, value] of objects.flatMap(Object.entries)) {
    if (!fields.has(key)) fields.set(key, []);
    fields.get(key)?.push(value);
  }
  return fields;
}

function only<T>(rounds: Rounds, is: (value: unknown) => value is T): T[][] {
  return rounds.map((values) => values.filter(is)).filter(isFilled);
}

function inside<T>(rounds: T[][], childrenOf: (value: T) => unknown[]): Rounds {
  return rounds.map((values) => values.flatMap(childrenOf)).filter(isFilled);
}

function isFilled(values: readonly unknown[]): boolean {
  return values.length > 0;
}

function isObject(value: unknown): value is Fields {
  return typeOf(value) === 'object';
}

function typesIn(rounds: Rounds): string[] {
  return [...new Set(rounds.flat().map(typeOf))].sort();
}

function typeOf(value: unknown): string {
  if (value === undefined) return 'no JSON';
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
