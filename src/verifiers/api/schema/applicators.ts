import { without } from '../../../core/model/without.ts';
import { byKey, type Change, change, narrowed, paired, shown, widened } from '../change.ts';
import type { Place } from '../openapi/place.ts';
import { canonical, keyword, type Variant } from '../openapi/variants.ts';
import { joinSteps, type SchemaScope, type SchemaStep } from './step.ts';

/** A stricter schema under one of these makes the whole stricter. */
const NESTED = ['propertyNames', 'contains', 'contentSchema', 'unevaluatedItems'];
const NESTED_BY_NAME = ['patternProperties', 'dependentSchemas'];

export function compareItems(base: Variant, head: Variant): Partial<SchemaStep> {
  const [before, after] = [itemsOf(base), itemsOf(head)];
  const positions = Array.from({ length: Math.max(before.leading.length, after.leading.length) }, (_, index) => ({
    label: `[${index}]`,
    base: before.leading.slice(index, index + 1).concat(index < before.leading.length ? [] : before.rest),
    head: after.leading.slice(index, index + 1).concat(index < after.leading.length ? [] : after.rest),
  }));
  return { descents: [...positions, { label: '[]', base: before.rest, head: after.rest }] };
}

function itemsOf({ parts }: Variant): { leading: Place[]; rest: Place[] } {
  const items = keyword(parts, 'items');
  const oldTuple = items.find(({ value }) => Array.isArray(value));
  if (oldTuple) return { leading: oldTuple.items(), rest: keyword(parts, 'additionalItems') };
  return { leading: keyword(parts, 'prefixItems')[0]?.items() ?? [], rest: items };
}

/** The keywords that put further conditions on a value. */
export function compareApplicators(base: Variant, head: Variant, scope: SchemaScope): SchemaStep {
  const both = (key: string): [Place[], Place[]] => [keyword(base.parts, key), keyword(head.parts, key)];
  const named = (key: string): [string, Place?, Place?][] => {
    const [before, after] = both(key);
    return paired(byKey(before.flatMap((map) => map.members())), byKey(after.flatMap((map) => map.members())));
  };
  const conditions = [base, head].map(({ parts }) => parts.filter((part) => part.read('if') !== undefined));
  const [wasIf = [], isIf = []] = conditions;
  const sameCondition = !wasIf[0] || !isIf[0] || scope.same(keyword(wasIf, 'if'), keyword(isIf, 'if'));
  return joinSteps([
    ...NESTED.map((key) => compareNested(key, ...both(key), scope)),
    ...[...NESTED_BY_NAME, 'dependentRequired', 'dependencies'].flatMap((key) =>
      named(key).map(([name, before, after]) =>
        Array.isArray((before ?? after)?.value)
          ? { changes: compareDependents(name, before, after, scope) }
          : compareNested(`${key} ${name}`, before ? [before] : [], after ? [after] : [], scope),
      ),
    ),
    ...(sameCondition
      ? Array.from({ length: Math.max(wasIf.length, isIf.length) }, (_, index) =>
          ['then', 'else'].map((key) => {
            const [before = [], after = []] = conditions.map((list) => keyword(list.slice(index, index + 1), key));
            return compareNested(key, before, after, scope);
          }),
        ).flat()
      : [{ changes: [change('unsure', 'the if condition changed', isIf[0]?.get('if') ?? scope.at)] }]),
    compareNegations(...both('not'), scope),
    { changes: compareXmlNames(...both('xml'), scope) },
  ]);
}

function compareNested(what: string, base: Place[], head: Place[], { direction }: SchemaScope): Partial<SchemaStep> {
  const [before, after] = [base, head].map((places) => places.find(({ value }) => value !== true));
  if (after && !before) return { changes: [narrowed(direction, `${what} added`, after)] };
  if (before && !after) return { changes: [widened(direction, `${what} removed`, before)] };
  return before ? { descents: [{ label: `(${what})`, base, head }] } : {};
}

function compareNegations(base: Place[], head: Place[], scope: SchemaScope): Partial<SchemaStep> {
  if (!base[0] || !head[0]) return compareNested('not', base, head, scope);
  return scope.same(base, head) ? {} : { changes: [change('unsure', 'the schema under not changed', head[0])] };
}

function compareDependents(
  name: string,
  base: Place | undefined,
  head: Place | undefined,
  scope: SchemaScope,
): Change[] {
  const [before = [], after = []] = [base, head].map((list) => list?.items().map(({ value }) => String(value)));
  const [lost, gained, at] = [without(before, after), without(after, before), head ?? base ?? scope.at];
  return [
    ...(gained.length > 0 ? [narrowed(scope.direction, `${name} now requires ${shown(gained)}`, at)] : []),
    ...(lost.length > 0 ? [widened(scope.direction, `${name} no longer requires ${shown(lost)}`, at)] : []),
  ];
}

function compareXmlNames([base]: Place[], [head]: Place[], { textual, at }: SchemaScope): Change[] {
  if (!textual || canonical(base?.value) === canonical(head?.value)) return [];
  return [change(base && head ? 'breaking' : 'unsure', 'the XML form changed', head ?? base ?? at)];
}
