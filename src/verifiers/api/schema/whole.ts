import { type Change, change, narrowed, paired, shown, widened } from '../change.ts';
import { follow } from '../openapi/contract.ts';
import type { Place } from '../openapi/place.ts';
import { discriminatorName, readSubtypes } from '../openapi/subtypes.ts';
import { canonical, keyword, type Variants } from '../openapi/variants.ts';
import { joinSteps, type SchemaScope, type SchemaStep } from './step.ts';

/** A client that leaves the value out gets the default, so a new one changes what its request means. */
export function compareDefaults(base: Variants, head: Variants, { direction, textual }: SchemaScope): Change[] {
  const [before, after] = [base, head].map(({ shared }) => keyword(shared, 'default').find(({ exists }) => exists));
  const at = after ?? before;
  const [old, now] = [before, after].map((place) => (place ? shown([canonical(place.value)]) : 'none'));
  const spelled = (place?: Place): string => canonical(place?.value).replace(/^"(.+)"$/, '$1');
  if (!at || spelled(before) === spelled(after)) return [];
  const reason = `default changed from ${old} to ${now}`;
  if (direction === 'response' || !before) return [change('additive', reason, at)];
  return [change(textual && after ? 'breaking' : 'unsure', reason, at)];
}

export function compareDiscriminators(base: Variants, head: Variants, { direction }: SchemaScope): Partial<SchemaStep> {
  const [before, after] = [base, head].map(({ shared }) => shared.find((part) => discriminatorName(part)));
  const at = (after ?? before)?.get('discriminator');
  if (!at) return {};
  if (!before || !after) return { changes: [change('additive', `discriminator ${after ? 'added' : 'removed'}`, at)] };
  const [old, now] = [discriminatorName(before), discriminatorName(after)];
  if (old !== now) return { changes: [change('breaking', `discriminator changed from ${old} to ${now}`, at)] };
  if (isSubtype(base, before) || isSubtype(head, after)) return {};
  return joinSteps(
    paired(readSubtypes(before), readSubtypes(after)).map(([tag, was, is]) => {
      if (was && is) return { descents: [{ label: `(${tag})`, base: [was], head: [is] }] };
      const reason = `discriminator value ${tag} ${is ? 'added' : 'removed'}`;
      return { changes: [(is ? widened : narrowed)(direction, reason, at)] };
    }),
  );
}

/** A subtype inherits the discriminator, but not its siblings. */
function isSubtype({ shared }: Variants, owner: Place): boolean {
  const subtypes = [...readSubtypes(owner).values()].map((subtype) => follow(subtype).value);
  return shared.some((part) => part.value !== owner.value && subtypes.includes(part.value));
}
