import * as z from 'zod';
import { FlakySettings } from '../core/policy/verifiers/flaky.ts';
import { PerfSettings } from '../core/policy/verifiers/perf.ts';
import { UpgradeSettings } from '../core/policy/verifiers/upgrade.ts';

type Overrides<Shape extends z.ZodRawShape> = { [Key in keyof Shape]: z.ZodOptional<z.ZodType<z.output<Shape[Key]>>> };

/** The same fields and limits without the defaults, which would hide the policy's own values. */
function overridesOf<Shape extends Record<string, z.ZodType>>({ shape }: { shape: Shape }): Overrides<Shape> {
  const fields = Object.entries(shape).map(([key, field]) => {
    const bare = field instanceof z.ZodDefault ? z.optional(field.unwrap()) : field;
    return [key, bare.describe(field.description ?? '')];
  });
  return Object.fromEntries(fields);
}

/** The settings of the policy that a caller may give for one run. */
export const flakyOverrides = overridesOf(FlakySettings.omit({ quarantined: true }));
export const perfOverrides = overridesOf(PerfSettings);
export const upgradeOverrides = overridesOf(UpgradeSettings);
