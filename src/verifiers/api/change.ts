import { clip, listOf } from '../../core/model/words.ts';
import type { Place } from './openapi/place.ts';

/** Worst first. `unsure` is a change whose effect cannot be told from the files. */
export const CHANGE_CLASSES = ['breaking', 'unsure', 'additive', 'cosmetic'] as const;
export type ChangeClass = (typeof CHANGE_CLASSES)[number];

/** Who writes the message: the client a request, the API a response. Webhooks and callbacks turn this round. */
export type Direction = 'request' | 'response';

export interface Change {
  class: ChangeClass;
  reason: string;
  at: Place;
}

export interface ApiFinding extends Change {
  where: string;
}

export function change(kind: ChangeClass, reason: string, at: Place): Change {
  return { class: kind, reason, at };
}

/** Fewer values are allowed. That breaks a client that sends them, and none that reads them. */
export function narrowed(direction: Direction, reason: string, at: Place): Change {
  return change(direction === 'request' ? 'breaking' : 'additive', reason, at);
}

export function widened(direction: Direction, reason: string, at: Place): Change {
  return change(direction === 'request' ? 'additive' : 'breaking', reason, at);
}

export function locatedIn(where: string, changes: readonly Change[]): ApiFinding[] {
  return changes.map((each) => ({ ...each, where }));
}

interface Member {
  required: boolean;
  at: Place;
}

/** The rule that properties, parameters, headers and bodies share. */
export function comparePresence(direction: Direction, what: string, base?: Member, head?: Member): Change[] {
  const named = ({ required }: Member): string => `${required ? 'required' : 'optional'} ${what}`;
  if (!head) return base ? [change('breaking', `${named(base)} removed`, base.at)] : [];
  if (!base) {
    const reason = `${named(head)} added`;
    return [head.required ? narrowed(direction, reason, head.at) : change('additive', reason, head.at)];
  }
  if (base.required === head.required) return [];
  if (head.required) return [narrowed(direction, `${what} became required`, head.at)];
  return [widened(direction, `${what} became optional`, head.at)];
}

/** Every key of either map, with its value on each side. */
export function paired<T>(base: ReadonlyMap<string, T>, head: ReadonlyMap<string, T>): [string, T?, T?][] {
  return [...new Set([...base.keys(), ...head.keys()])].map((key) => [key, base.get(key), head.get(key)]);
}

export function byKey<T extends { key: string }>(items: readonly T[]): Map<string, T> {
  return new Map(items.map((item) => [item.key, item]));
}

export function shown(values: readonly string[]): string {
  return listOf(
    values.map((value) => clip(value, 80)),
    5,
  );
}

export function unfollowed(targets: readonly (string | undefined)[], at: Place): Change {
  const named = shown([...new Set(targets.filter((target) => target !== undefined))]);
  return change('unsure', `a reference that is not followed changed: ${named}`, at);
}
