import { change, comparePresence, type Direction, narrowed, paired } from '../change.ts';
import type { Place } from '../openapi/place.ts';
import { keyword, sharedParts, type Variant } from '../openapi/variants.ts';
import { joinSteps, type SchemaScope, type SchemaStep } from './step.ts';

export interface Property {
  schemas: Place[];
  required: boolean;
  at: Place;
}

export function propertiesOf({ parts }: Variant): Map<string, Property> {
  const properties = new Map<string, Property>();
  for (const at of keyword(parts, 'properties').flatMap((map) => map.members())) {
    const known = properties.get(at.key);
    if (known) known.schemas.push(at);
    else properties.set(at.key, { schemas: [at], required: false, at });
  }
  // A Swagger parameter doubles as its own schema, and there `required` is a flag.
  const lists = keyword(parts, 'required').filter(({ value }) => typeof value !== 'boolean');
  for (const at of lists.flatMap((list) => list.items())) {
    const name = String(at.value);
    properties.set(name, { schemas: [], at, ...properties.get(name), required: true });
  }
  return properties;
}

export function compareObjects(base: Variant, head: Variant, scope: SchemaScope): SchemaStep {
  const properties = paired(propertiesOf(base), propertiesOf(head));
  return joinSteps([
    ...properties.map(([name, before, after]) => compareProperty(`.${name}`, before, after, scope)),
    compareOtherProperties(base, head, scope),
  ]);
}

function compareProperty(
  label: string,
  base: Property | undefined,
  head: Property | undefined,
  scope: SchemaScope,
): Partial<SchemaStep> {
  const { direction } = scope;
  if (base && head && base.required === head.required && scope.same(base.schemas, head.schemas)) return {};
  const [before, after] = [base, head].map((property) => (isSent(property, direction) ? property : undefined));
  if (before && head && !after) {
    const found =
      direction === 'request'
        ? change('unsure', 'property became read-only, so the server may ignore it or refuse it', head.at)
        : change('breaking', 'property became write-only', head.at);
    return { changes: [{ ...found, label }] };
  }
  // A name that was only listed as required has not been removed when the list drops it.
  const remaining = after ?? (before?.schemas.length === 0 ? { ...before, required: false } : undefined);
  return {
    changes: comparePresence(direction, 'property', before, remaining).map((found) => ({ ...found, label })),
    descents: before && after ? [{ label, base: before.schemas, head: after.schemas }] : [],
  };
}

function isSent(property: Property | undefined, direction: Direction): boolean {
  const hiddenBy = direction === 'request' ? 'readOnly' : 'writeOnly';
  return property !== undefined && !sharedParts(property.schemas).some((part) => part.read(hiddenBy) === true);
}

function compareOtherProperties(base: Variant, head: Variant, { direction }: SchemaScope): Partial<SchemaStep> {
  const [before = [], after = []] = [base, head].map(({ parts }) => [
    ...keyword(parts, 'additionalProperties'),
    ...keyword(parts, 'unevaluatedProperties'),
  ]);
  const [wasClosed, isClosed] = [before, after].map((places) => places.find(({ value }) => value === false));
  if (isClosed && !wasClosed)
    return { changes: [narrowed(direction, 'other properties are no longer allowed', isClosed)] };
  // Clients are expected to pass over properties that they do not know.
  if (wasClosed && !isClosed)
    return { changes: [change('additive', 'other properties are now allowed', after[0] ?? wasClosed)] };
  return isClosed ? {} : { descents: [{ label: '.*', base: before, head: after }] };
}
