import { type Change, change, narrowed, widened } from '../change.ts';
import type { Variant } from '../openapi/variants.ts';
import type { SchemaScope } from './step.ts';

export function variantName({ route }: Variant): string | undefined {
  return route.at(-1)?.text('$ref');
}

export function typePlace({ parts, route }: Variant, { at }: SchemaScope): Change['at'] {
  return parts.find((part) => part.read('type'))?.get('type') ?? route.at(-1) ?? at;
}

export function retypedText(base: Variant[], head: Variant[]): string {
  const [before, after] = [base, head].map(
    (list) => [...new Set(list.map(({ type }) => type))].join(' or ') || 'nothing',
  );
  return `type changed from ${before} to ${after}`;
}

/** Words for the alternatives that only one side has. */
export function describeUnmatched(
  lost: Variant[],
  gained: Variant[],
  base: Variant[],
  head: Variant[],
  scope: SchemaScope,
): Change[] {
  const { direction, at } = scope;
  const isOtherType =
    (others: Variant[]) =>
    (variant: Variant): boolean =>
      variant.type !== 'null' && others.every(({ type }) => type !== variant.type);
  const [lostTypes, gainedTypes] = [lost.filter(isOtherType(head)), gained.filter(isOtherType(base))];
  const branchName = (variant: Variant): string =>
    variantName(variant)?.split('/').at(-1) ?? variant.route.at(-1)?.text('title') ?? `of type ${variant.type}`;
  const changes = [
    ...lost
      .filter((each) => !lostTypes.includes(each))
      .map((each) =>
        each.type === 'null'
          ? narrowed(direction, 'no longer nullable', at)
          : narrowed(direction, `alternative ${branchName(each)} removed`, each.route.at(-1) ?? at),
      ),
    ...gained
      .filter((each) => !gainedTypes.includes(each))
      .map((each) =>
        widened(
          direction,
          each.type === 'null' ? 'became nullable' : `alternative ${branchName(each)} added`,
          each.route.at(-1) ?? at,
        ),
      ),
  ];
  if (lostTypes.length + gainedTypes.length === 0) return changes;
  const breaks = (direction === 'request' ? lostTypes : gainedTypes).length > 0;
  const place = gainedTypes[0] ? typePlace(gainedTypes[0], scope) : at;
  return [change(breaks ? 'breaking' : 'additive', retypedText(base, head), place), ...changes];
}
