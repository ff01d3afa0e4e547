import { Place } from '../openapi/place.ts';
import type { Fields } from '../openapi/source.ts';
import { readSubtypes } from '../openapi/subtypes.ts';

interface Visit {
  base: Place;
  head: Place;
  from?: Visit;
}

/** Tells whether two schemas are written alike, down through every reference. Most are, and need no more work. */
export class Sameness {
  readonly #known = new Map<unknown, Map<unknown, boolean>>();

  all(base: readonly Place[], head: readonly Place[]): boolean {
    return base.length === head.length && base.every((place, index) => this.#same(place, head[index] ?? place));
  }

  #same(base: Place, head: Place): boolean {
    const queue: Visit[] = [{ base, head }];
    const seen = new Map<unknown, Set<unknown>>();
    for (const visit of queue) {
      const known = this.#known.get(visit.base.value)?.get(visit.head.value);
      const partners = seen.get(visit.base.value) ?? new Set();
      if (known || partners.has(visit.head.value)) continue;
      seen.set(visit.base.value, partners.add(visit.head.value));
      if (known === false || !writtenAlike(visit, queue)) {
        for (let step: Visit | undefined = visit; step; step = step.from) this.#remember(step, false);
        return false;
      }
    }
    for (const visit of queue) this.#remember(visit, true);
    return true;
  }

  #remember({ base, head }: Visit, same: boolean): void {
    this.#known.set(base.value, (this.#known.get(base.value) ?? new Map()).set(head.value, same));
  }
}

/** Compares the text of one pair, and queues the pairs that it depends on. */
function writtenAlike(from: Visit, queue: Visit[]): boolean {
  const { base, head } = from;
  const sameTargets = (ref: string): boolean => {
    const [before, after] = [base.contract.resolve(base.source, ref), head.contract.resolve(head.source, ref)];
    if (before instanceof Place && after instanceof Place) return queue.push({ base: before, head: after, from }) > 0;
    return !(before instanceof Place || after instanceof Place) && before.target === after.target;
  };
  const sameSubtypes = (left: Fields, right: Fields): boolean => {
    const [before, after] = [readSubtypes(base.holding(left)), readSubtypes(head.holding(right))];
    for (const [tag, subtype] of before) {
      const other = after.get(tag);
      if (!other) return false;
      queue.push({ base: subtype, head: other, from });
    }
    return before.size === after.size;
  };
  const alike = (a: unknown, b: unknown): boolean => {
    if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b);
    const [left, right, keys] = [a as Fields, b as Fields, Object.keys(a)];
    if (keys.length !== Object.keys(b).length || Array.isArray(a) !== Array.isArray(b)) return false;
    for (const key of keys) if (!alike(left[key], right[key])) return false;
    if (typeof left.$ref === 'string' && !sameTargets(left.$ref)) return false;
    const { discriminator } = left as { discriminator?: string | Fields };
    return !(typeof discriminator === 'string' || discriminator?.propertyName) || sameSubtypes(left, right);
  };
  return alike(base.value, head.value);
}
