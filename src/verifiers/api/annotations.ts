import { isDeepStrictEqual } from 'node:util';
import { type ApiFinding, byKey, type Change, change, locatedIn, paired } from './change.ts';
import type { Contract, Place } from './openapi/place.ts';
import { isFields } from './openapi/source.ts';

const ANNOTATION =
  /^(title|summary|description|examples?|externalDocs|deprecated|tags|operationId|info|links|\$comment|x-(?!webhooks$|ms-paths$|nullable$|extensible-enum$).*)$/;

/** Words for people and tools, which change nothing on the wire. The first part that has one counts. */
export function compareAnnotations(base: readonly Place[], head: readonly Place[]): Change[] {
  const read = (parts: readonly Place[]): Map<string, Place> => {
    const written = parts.toReversed().flatMap((part) => {
      const keys = isFields(part.value) ? Object.keys(part.value) : [];
      return keys.filter((key) => ANNOTATION.test(key)).map((key) => part.get(key));
    });
    return byKey(written);
  };
  return paired(read(base), read(head)).flatMap(([key, before, after]) => cosmetic(key, before, after));
}

/** What lies outside the operations. A component's effect on the wire is reported where it is used. */
export function compareDocuments(base: Contract, head: Contract): ApiFinding[] {
  const [before, after] = [componentsOf(base), componentsOf(head)];
  const components = paired(before, after).flatMap(([name, old, now]) =>
    old && now && !name.startsWith('examples') ? [] : locatedIn(`components ${name}`, cosmetic('definition', old, now)),
  );
  const versions = [base, head].map(({ top }) => top.get(top.read('openapi') ? 'openapi' : 'swagger'));
  const changes = [...compareAnnotations([base.top], [head.top]), ...cosmetic('format version', ...versions)];
  return [...locatedIn('document', changes), ...components];
}

function componentsOf({ top, version, schemas }: Contract): Map<string, Place> {
  const groups = version === '2.0' ? [schemas] : top.get('components').members();
  const named = groups
    .filter((group) => isFields(group.value))
    .flatMap((group) =>
      group.members().map((each) => [`${version === '2.0' ? 'schemas' : group.key}.${each.key}`, each] as const),
    );
  return new Map(named);
}

function cosmetic(what: string, base?: Place, head?: Place): Change[] {
  const at = head ?? base;
  if (!at || isDeepStrictEqual(base?.value, head?.value)) return [];
  return [change('cosmetic', `${what} ${base && head ? 'changed' : head ? 'added' : 'removed'}`, at)];
}
