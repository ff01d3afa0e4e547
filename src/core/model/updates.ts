import * as z from 'zod';
import { RiskSpot } from './risk.ts';

/** From the safest on. */
export const UPDATE_STEPS = ['patch', 'minor', 'major', 'other', 'new'] as const;

export const Update = z.object({
  ecosystem: z.string(),
  name: z.string(),
  from: z.string().optional().describe('Unset for a new package.'),
  to: z.string(),
  step: z
    .enum(UPDATE_STEPS)
    .describe('other: a downgrade, a pre-release, a commit or a range of another form. new: also from a new source.'),
  file: z.string(),
  line: z.int().optional(),
});
export type Update = z.infer<typeof Update>;
export type UpdateStep = Update['step'];

export const Updates = z.object({
  packages: z.array(Update).describe("The manifests' first, then what only a lockfile shows."),
  besides: z.array(RiskSpot).describe('What the dependency files change besides the versions of packages.'),
});
export type Updates = z.infer<typeof Updates>;

export function isRoutine({ step }: Pick<Update, 'step'>): boolean {
  return step === 'patch' || step === 'minor';
}

/** How the ledger names the version that an update brings. */
export function releaseOf({ ecosystem, name, to }: Update): string {
  return `${ecosystem} ${name} ${to}`;
}
