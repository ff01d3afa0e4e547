/** Apart from the schema, so that the command line can list them without loading zod. */
export const VERIFIER_NAMES = ['flaky', 'upgrade', 'i18n', 'perf', 'api'] as const;

/** These need only files, so they are run again wherever a claim is judged, and wait for no job. */
export function isRecomputed(verifier: string): boolean {
  return verifier === 'api' || verifier === 'i18n';
}
