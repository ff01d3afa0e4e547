import { follow } from './contract.ts';
import { type Contract, Place } from './place.ts';
import { keyword, sharedParts } from './variants.ts';

const heirsByContract = new WeakMap<Contract, Map<unknown, Place[]>>();

export function discriminatorName(owner: Place): string | undefined {
  return owner.text('discriminator') ?? owner.get('discriminator').text('propertyName');
}

/** The schemas that a discriminator selects, by the value on the wire. Often no `$ref` leads to them. */
export function readSubtypes(owner: Place): Map<string, Place> {
  const { contract, source } = owner;
  const subtypes = new Map<string, Place>();
  for (const { key, value } of owner.get('discriminator').get('mapping').members()) {
    const named = contract.schemas.get(String(value));
    const target = named.exists ? named : contract.resolve(source, String(value));
    if (target instanceof Place) subtypes.set(key, target);
  }
  const mapped = new Set([...subtypes.values()].map((subtype) => follow(subtype).value));
  const branches = [...owner.get('oneOf').items(), ...owner.get('anyOf').items()];
  const implicit = branches.length > 0 ? branches.filter((branch) => branch.read('$ref')).map(follow) : heirsOf(owner);
  for (const subtype of implicit) {
    if (!mapped.has(follow(subtype).value)) subtypes.set(tagOf(subtype, discriminatorName(owner) ?? ''), subtype);
  }
  return subtypes;
}

function tagOf(subtype: Place, property: string): string {
  const declared = keyword(keyword(sharedParts([subtype]), 'properties'), property);
  const constants = sharedParts(declared).map((part) => part.read('const') ?? part.read('enum'));
  const only = constants.map((value) => [value].flat()).find((list) => list.length === 1 && list[0] !== undefined);
  return subtype.text('x-ms-discriminator-value') ?? String(only?.[0] ?? subtype.key);
}

function heirsOf(parent: Place): Place[] {
  let heirs = heirsByContract.get(parent.contract);
  if (!heirs) {
    heirs = new Map();
    for (const schema of parent.contract.schemas.members().filter((each) => follow(each).read('allOf'))) {
      for (const part of sharedParts([schema])) {
        if (!part.read('discriminator') || part.value === follow(schema).value) continue;
        heirs.set(part.value, [...(heirs.get(part.value) ?? []), schema]);
      }
    }
    heirsByContract.set(parent.contract, heirs);
  }
  return heirs.get(parent.value) ?? [];
}
