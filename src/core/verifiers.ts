import * as z from 'zod';
import * as registry from '../verifiers/index.ts';
import type { VerifierEntry } from './model/verifier-entry.ts';

const ORDER: VerifierEntry['needs'][] = ['files', 'packages', 'commands'];

/** In the order of running: the change's own code comes last, so that it cannot disturb the others. */
export const VERIFIERS = Object.values<VerifierEntry>(registry).sort(
  (a, b) => ORDER.indexOf(a.needs) - ORDER.indexOf(b.needs) || (a.name < b.name ? -1 : 1),
);

export const VERIFIER_NAMES = VERIFIERS.map(({ name }) => name);

export function isRecomputed(verifier: string): boolean {
  return VERIFIERS.some(({ name, needs }) => name === verifier && needs === 'files');
}

type Sections = { -readonly [Name in keyof typeof registry]: z.ZodPrefault<(typeof registry)[Name]['settings']> };

export const VerifierSettings = z.strictObject(
  Object.fromEntries(VERIFIERS.map(({ name, settings }) => [name, settings.prefault({})])) as Sections,
);

export function runsChange(verifier: string, settings: Record<string, Record<string, unknown>>): boolean {
  const entry = VERIFIERS.find(({ name }) => name === verifier);
  return entry?.needs === 'commands' || (entry?.alsoRuns?.(settings[verifier] ?? {}) ?? false);
}
