/** Apart from the schema, so that the command line can list them without loading zod. */
export const VERIFIER_NAMES = ['flaky', 'upgrade', 'i18n', 'perf', 'api'] as const;
