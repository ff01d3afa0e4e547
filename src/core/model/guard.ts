import * as z from 'zod';

export const GuardFinding = z.object({
  guard: z
    .string()
    .describe(
      'tests_weakened, tests_vanished, evidence_changed, lockfile_drift, new_secret, new_vulnerability, or a later one.',
    ),
  reason: z.string(),
  file: z.string().optional(),
  line: z.int().optional(),
});
export type GuardFinding = z.infer<typeof GuardFinding>;
