import * as z from 'zod';

/** A line that a person should look at. */
export const RiskSpot = z.object({ message: z.string(), file: z.string(), line: z.int().optional() });
export type RiskSpot = z.infer<typeof RiskSpot>;

export const ChangeSize = z
  .int()
  .describe('Added product lines: not tests, docs, translations, manifests or CI files.');
export const ChangeRank = z
  .int()
  .optional()
  .describe("The percentage of the project's recent code changes that were smaller. Unset with too few of them.");

export const Risk = z.object({
  size: ChangeSize,
  rank: ChangeRank,
  compared: z.int().describe('How many recent code changes it was compared with.'),
  budget: z.int().optional().describe('The largest size that merges alone. Unset: the policy has no risk budget.'),
  expectations: z.array(RiskSpot).describe('Where existing tests or recorded output changed along with the product.'),
  sensitive: z.array(RiskSpot).describe('Changed files about security or money.'),
});
export type Risk = z.infer<typeof Risk>;

/** `src/cart.py:12`, as an editor opens it. */
export function spotLabel({ file, line }: RiskSpot): string {
  return line === undefined ? file : `${file}:${line}`;
}
