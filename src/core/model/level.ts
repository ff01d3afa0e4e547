import * as z from 'zod';

/** From least to most autonomy. */
export const LEVELS = ['assisted', 'supervised', 'hands_off'] as const;
export const Level = z.enum(LEVELS);
export type Level = z.infer<typeof Level>;

/** `assisted` for an empty list: nothing earned, nothing granted. */
export function lowestLevel(levels: readonly Level[]): Level {
  return LEVELS.find((level) => levels.includes(level)) ?? 'assisted';
}
