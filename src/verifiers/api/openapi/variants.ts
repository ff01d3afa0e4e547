import { Place } from './place.ts';
import { isFields } from './source.ts';

export const MAX_VARIANTS = 1024;
const MAX_PARTS = 500;

/** One way to satisfy a schema: a value of one type that meets every part. */
export interface Variant {
  /** A JSON Schema type, or `any`. */
  type: string;
  /** The schema objects that apply together, once `$ref`, `allOf` and one branch of each union are taken. */
  parts: Place[];
  /** The allowed values as JSON, when they are listed. */
  values?: Set<string>;
  /** The union branches that lead to it, outermost first. */
  route: Place[];
}

export interface Variants {
  variants: Variant[];
  /** The parts that every variant has. */
  shared: Place[];
  /** Targets of references that cannot be followed. */
  unresolved: string[];
}

interface Draft {
  parts: Place[];
  unions: Place[];
  route: Place[];
}

/** Before 3.1 the keywords beside a `$ref` count for nothing, but authors and tools alike mean these. */
const KEPT_BESIDE_REF = ['nullable', 'x-nullable', 'readOnly', 'writeOnly', 'description'];
const IMPLIED_TYPES = Object.entries({
  object: ['properties', 'additionalProperties', 'patternProperties'],
  array: ['items', 'prefixItems'],
});

/**
 * Schemas that all apply, as a flat list of alternatives. So the many ways to write one thing (`nullable`, a type
 * list, a union with null, an `allOf` chain) come out the same. Undefined when there are too many.
 */
export function readVariants(schemas: readonly Place[]): Variants | undefined {
  const unresolved = new Set<string>();
  const start = extend({ parts: [], unions: [], route: [] }, schemas, unresolved);
  const [drafts, variants]: [Draft[], Variant[]] = [[start], []];
  for (const draft of drafts) {
    if (drafts.length > MAX_VARIANTS || draft.parts.length > MAX_PARTS) return undefined;
    const [union, ...unions] = draft.unions;
    if (!union) variants.push(...splitByType(draft));
    else for (const next of branchesOf(union, { ...draft, unions }, unresolved)) drafts.push(next);
  }
  return { variants: mergeScalars(variants), shared: start.parts, unresolved: [...unresolved].sort() };
}

/** The parts that apply whichever branch is taken. */
export function sharedParts(schemas: readonly Place[]): Place[] {
  return extend({ parts: [], unions: [], route: [] }, schemas, new Set()).parts;
}

/** Every place where the parts have a keyword. */
export function keyword(parts: readonly Place[], key: string): Place[] {
  return parts.filter((part) => part.read(key) !== undefined).map((part) => part.get(key));
}

export function canonical(value: unknown): string {
  if (!isFields(value) && !Array.isArray(value)) return JSON.stringify(value) ?? '';
  const sorted = (_: string, each: unknown): unknown =>
    isFields(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each;
  return JSON.stringify(value, sorted);
}

function extend(draft: Draft, schemas: readonly Place[], unresolved: Set<string>): Draft {
  const [parts, unions, queue] = [[...draft.parts], [...draft.unions], [...schemas]];
  const seen = new Set(parts.map((part) => part.value));
  for (const place of queue) {
    if (!place.exists || place.value === true || seen.has(place.value)) continue;
    if (place.value !== false && !isFields(place.value)) place.refuse('a schema must be a map. Fix the contract.');
    seen.add(place.value);
    const ref = place.text('$ref');
    if (ref !== undefined) {
      const target = place.contract.resolve(place.source, ref);
      if (target instanceof Place) queue.push(target);
      else unresolved.add(target.target);
      if (place.contract.version !== '3.1') {
        const kept = KEPT_BESIDE_REF.filter((key) => place.read(key) !== undefined);
        if (kept.length > 0) parts.push(place.holding(Object.fromEntries(kept.map((key) => [key, place.read(key)]))));
        continue;
      }
    }
    parts.push(place);
    if (place.read('allOf')) queue.push(...place.get('allOf').items());
    for (const key of ['oneOf', 'anyOf']) if (place.read(key)) unions.push(place.get(key));
  }
  return { parts, unions, route: draft.route };
}

function branchesOf(union: Place, draft: Draft, unresolved: Set<string>): Draft[] {
  const taken = (branch: Place): Place | undefined => {
    const ref = branch.text('$ref');
    const target = ref === undefined ? branch : branch.contract.resolve(branch.source, ref);
    return target instanceof Place ? draft.parts.find((part) => part.value === target.value) : undefined;
  };
  const branches = union.items();
  const isSubtype = (part?: Place): boolean => !!part && !part.read('oneOf') && !part.read('anyOf');
  // A subtype that inherits from its own union has chosen its branch; a union that lists itself gains nothing by it.
  if (branches.length === 0 || branches.some((branch) => isSubtype(taken(branch)))) return [draft];
  return branches
    .filter((branch) => !taken(branch))
    .map((branch) => extend({ ...draft, route: [...draft.route, branch] }, [branch], unresolved));
}

function splitByType({ parts, route }: Draft): Variant[] {
  if (parts.some((part) => part.value === false)) return [];
  const lists = [
    ...keyword(parts, 'enum').map((list) => list.items().map(({ value }) => value)),
    ...keyword(parts, 'const').map(({ value }) => [value]),
  ];
  const declared = keyword(parts, 'type').flatMap(({ value }) => (value === null ? [['null']] : [typeNames(value)]));
  const types = new Set(declared.length > 0 ? declared.reduce(commonTypes) : impliedTypes(parts, lists[0]));
  if (!types.has('any') && parts.some((part) => part.read('nullable') === true || part.read('x-nullable') === true)) {
    types.add('null');
  }
  return [...types].flatMap((type): Variant[] => {
    if (type === 'null') return [{ type, parts: [], route }];
    const sets = lists.map((list) => new Set(list.flatMap((value) => asType(value, type, types))));
    const values = sets[0] && new Set([...sets[0]].filter((value) => sets.every((set) => set.has(value))));
    if (values?.size === 0 && types.size > 1) return [];
    return [{ type, parts, route, values: type === 'boolean' && values?.size === 2 ? undefined : values }];
  });
}

function typeNames(value: unknown): string[] {
  return [value].flat().map((name) => (name === 'file' ? 'string' : String(name).toLowerCase()));
}

function commonTypes(left: string[], right: string[]): string[] {
  const allows = (list: string[], type: string): boolean =>
    list.includes(type) || (type === 'integer' && list.includes('number'));
  return [...left, ...right].filter((type) => allows(left, type) && allows(right, type));
}

function impliedTypes(parts: readonly Place[], values?: readonly unknown[]): string[] {
  if (values) return values.map(typeOf);
  if (parts.some((part) => Array.isArray(part.read('required')))) return ['object'];
  const implied = IMPLIED_TYPES.find(([, keys]) => keys.some((key) => keyword(parts, key).length > 0));
  return [implied?.[0] ?? 'any'];
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return Number.isInteger(value) ? 'integer' : typeof value;
}

/** A listed value goes to its own type. One of no declared type, such as an unquoted 1 among strings, was meant too. */
function asType(value: unknown, type: string, declared: ReadonlySet<string>): string[] {
  const own = typeOf(value);
  if (own === 'null' || (own !== type && declared.has(own))) return [];
  return [canonical(type === 'string' && typeof value !== 'object' ? String(value) : value)];
}

/** A union of constants is an enum, and null is null whichever branch allows it. */
function mergeScalars(variants: readonly Variant[]): Variant[] {
  const merged = new Map<unknown, Variant>();
  for (const variant of variants) {
    const key = variant.values || variant.type === 'null' ? variant.type : variant;
    const first = merged.get(key);
    const values = first?.values && new Set([...first.values, ...(variant.values ?? [])]);
    merged.set(key, first ? { ...first, values } : variant);
  }
  return [...merged.values()];
}
