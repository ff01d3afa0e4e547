import { without } from '../../core/model/without.ts';
import { compareAnnotations } from './annotations.ts';
import {
  type ApiFinding,
  byKey,
  type Change,
  change,
  comparePresence,
  type Direction,
  locatedIn,
  narrowed,
  paired,
  unfollowed,
  widened,
} from './change.ts';
import { unresolvedTarget } from './openapi/contract.ts';
import type { ApiRequest, Parameter } from './openapi/messages.ts';
import { readVariants } from './openapi/variants.ts';
import type { SchemaGraph } from './schema/graph.ts';
import { propertiesOf } from './schema/objects.ts';

export interface Context {
  where: string;
  direction: Direction;
  schemas: SchemaGraph;
}

export function compareRequestParameters(base: ApiRequest, head: ApiRequest, context: Context): ApiFinding[] {
  const [before = [], after = []] = [base, head].map(({ unresolved }) =>
    unresolved.map((place) => unresolvedTarget(place) ?? ''),
  );
  const targets = [...without(before, after), ...without(after, before)];
  const at = head.unresolved[0] ?? base.unresolved[0];
  if (targets.length === 0 || !at) return compareParameters(base.parameters, head.parameters, context);
  // A parameter that seems to come or go may only have moved behind the reference.
  const kept = (own: ApiRequest, other: ApiRequest): Parameter[] =>
    own.parameters.filter(({ key }) => other.unresolved.length === 0 || byKey(other.parameters).has(key));
  return [
    ...locatedIn(context.where, [unfollowed(targets, at)]),
    ...compareParameters(kept(base, head), kept(head, base), context),
  ];
}

export function compareParameters(base: Parameter[], head: Parameter[], context: Context): ApiFinding[] {
  const { direction, schemas } = context;
  return paired(onTheWire(base, head), onTheWire(head, base)).flatMap(([key, before, after]) => {
    const either = after ?? before;
    if (!either) return [];
    const what = either.location === 'header' ? 'header' : 'parameter';
    const where = `${context.where} ${what === 'header' ? '' : `${either.location} `}${what} ${either.name}`;
    if (!before || !after) {
      // The URL has the segment whether or not the contract describes it.
      const described = change('cosmetic', `parameter ${after ? 'is now' : 'is no longer'} described`, either.at);
      return locatedIn(where, key.startsWith('path #') ? [described] : comparePresence(direction, what, before, after));
    }
    const changes = [
      ...comparePresence(direction, what, before, after),
      ...compareSerialization(before, after, direction),
      ...(before.name === after.name ? [] : [change('cosmetic', `renamed from ${before.name}`, after.at)]),
      ...compareAnnotations([before.at], [after.at]),
    ];
    const usage = { direction, textual: !after.style.includes('json') };
    return [...locatedIn(where, changes), ...schemas.compare(where, before.schema, after.schema, usage)];
  });
}

/** An exploded object is sent as one parameter per property, which is how the other side may describe it. */
function onTheWire(parameters: Parameter[], others: Parameter[]): Map<string, Parameter> {
  const otherKeys = byKey(others);
  const spread = parameters.flatMap((parameter) => {
    const { key, location, style, explode, schema } = parameter;
    if (otherKeys.has(key) || style !== 'form' || !explode) return [parameter];
    const [only, ...more] = readVariants(schema)?.variants ?? [];
    const properties = only?.type === 'object' && more.length === 0 ? [...propertiesOf(only)] : [];
    if (properties.length === 0) return [parameter];
    return properties.map(([name, { schemas, required, at }]) => {
      return {
        ...parameter,
        key: `${location} ${name}`,
        name,
        schema: schemas,
        at,
        required: required && parameter.required,
      };
    });
  });
  return byKey(spread);
}

function compareSerialization(base: Parameter, head: Parameter, direction: Direction): Change[] {
  const flags = ['allowEmptyValue', 'allowReserved'].flatMap((flag) => {
    const [was, is] = [base, head].map(({ at }) => at.read(flag) === true);
    return was === is ? [] : [(is ? widened : narrowed)(direction, `${flag} turned ${is ? 'on' : 'off'}`, head.at)];
  });
  if (base.style === head.style && base.explode === head.explode) return flags;
  const [before, after] = [base, head].map(wireForm);
  const isLookalike = after === before || (before === 'plain' && head.style === 'form');
  return isLookalike
    ? flags
    : [...flags, change('breaking', `serialization changed from ${before} to ${after}`, head.at)];
}

/** Styles differ only for the types that they have something to say about. */
function wireForm({ style, explode, schema }: Parameter): string {
  const types = readVariants(schema)?.variants.map(({ type }) => type) ?? [];
  const isCompound = types.includes('object') || types.includes('array');
  if (!isCompound) return /^(label|matrix)$|\//.test(style) ? style : 'plain';
  const explodeCounts = style !== 'deepObject' && (style !== 'simple' || types.includes('object'));
  return explode && explodeCounts ? `exploded ${style}` : style;
}
