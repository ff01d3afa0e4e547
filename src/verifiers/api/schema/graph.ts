import { PermitError } from '../../../core/model/errors.ts';
import { without } from '../../../core/model/without.ts';
import { compareAnnotations } from '../annotations.ts';
import { type ApiFinding, type Change, change, unfollowed } from '../change.ts';
import { follow } from '../openapi/contract.ts';
import type { Place } from '../openapi/place.ts';
import { MAX_VARIANTS, readVariants } from '../openapi/variants.ts';
import { compareAlternatives } from './alternatives.ts';
import { Sameness } from './sameness.ts';
import { type Descent, joinSteps, type SchemaScope, type SchemaStep, type Usage } from './step.ts';
import { compareDefaults, compareDiscriminators } from './whole.ts';

const MAX_PAIRS = 300_000;
const PREVIEW_PAIRS = 200;
const MAX_NESTED_PREVIEWS = 20;
const NOTHING: SchemaStep = { changes: [], descents: [] };

/**
 * Compares schemas as a graph of pairs. Each pair is worked out once, one level deep, so cycles end and a schema
 * that a thousand operations share costs no more than one.
 */
export class SchemaGraph {
  readonly #sameness = new Sameness();
  readonly #ids = new Map<unknown, number>();
  readonly #steps = new Map<string, SchemaStep>();
  readonly #reached = new WeakMap<Descent, SchemaStep>();
  #previews = 0;

  /** Each change once, by the shortest path to it. */
  compare(where: string, base: Place[], head: Place[], usage: Usage): ApiFinding[] {
    const found = this.#walk({ changes: [], descents: [{ label: '', base, head }] }, usage, Infinity);
    return found.map(({ label = '', ...each }) => ({
      ...each,
      where: `${where} ${label.replace(/^\./, '')}`.trimEnd(),
    }));
  }

  #walk(start: SchemaStep, usage: Usage, most: number): SchemaStep['changes'] {
    const paths = new Map([[start, '']]);
    const changes: SchemaStep['changes'] = [];
    for (const [step, path] of paths) {
      for (const each of step.changes) changes.push({ ...each, label: path + (each.label ?? '') });
      for (const descent of paths.size < most ? step.descents : []) {
        const next = this.#reached.get(descent) ?? this.#step(descent, usage);
        this.#reached.set(descent, next);
        if (!paths.has(next)) paths.set(next, path + descent.label);
      }
    }
    return changes;
  }

  #step(descent: Descent, usage: Usage): SchemaStep {
    const [base, head] = [descent.base.map(unwrapped), descent.head.map(unwrapped)];
    const at = head.find((place) => place.exists) ?? base[0] ?? head[0];
    if (!at || this.#sameness.all(base, head)) return NOTHING;
    const key = `${usage.direction} ${usage.textual} ${this.#idsOf(base)} ${this.#idsOf(head)}`;
    const known = this.#steps.get(key);
    if (known) return known;
    if (this.#steps.size > MAX_PAIRS) {
      throw new PermitError('TOO_LARGE', `${at.source.path} needs over ${MAX_PAIRS} schema comparisons. Split it.`);
    }
    // A preview that comes back to this pair finds it empty, and the final walk finds it filled.
    const step: SchemaStep = { changes: [], descents: [] };
    this.#steps.set(key, step);
    return Object.assign(step, this.#expand(base, head, { ...usage, at, same: (a, b) => this.#sameness.all(a, b) }));
  }

  #expand(base: Place[], head: Place[], scope: SchemaScope): Partial<SchemaStep> {
    const [before, after] = [readVariants(base), readVariants(head)];
    if (!before || !after) {
      return { changes: [change('unsure', `a schema with over ${MAX_VARIANTS} alternatives changed`, scope.at)] };
    }
    const targets = [...without(before.unresolved, after.unresolved), ...without(after.unresolved, before.unresolved)];
    if (targets.length > 0) return { changes: [unfollowed(targets, scope.at)] };
    return joinSteps([
      compareAlternatives(before.variants, after.variants, scope, (step) => this.#preview(step, scope)),
      compareDiscriminators(before, after, scope),
      { changes: [...compareDefaults(before, after, scope), ...compareAnnotations(before.shared, after.shared)] },
    ]);
  }

  #preview(step: SchemaStep, { direction, textual }: Usage): Change[] {
    this.#previews++;
    const changes = this.#walk(step, { direction, textual }, this.#previews > MAX_NESTED_PREVIEWS ? 0 : PREVIEW_PAIRS);
    this.#previews--;
    return changes;
  }

  #idsOf(places: readonly Place[]): string {
    for (const { value } of places) if (!this.#ids.has(value)) this.#ids.set(value, this.#ids.size);
    return places.map(({ value }) => this.#ids.get(value)).join();
  }
}

/** A bare reference is its target, so that every use of a schema meets in one pair. */
function unwrapped(place: Place): Place {
  const ref = place.text('$ref');
  if (ref === undefined || Object.keys(place.value ?? {}).length > 1) return place;
  const [next, last] = [place.contract.resolve(place.source, ref), follow(place)];
  return next === last ? last : place;
}
