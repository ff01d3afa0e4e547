import { closest, distance } from 'fastest-levenshtein';

/** The known name that was probably meant, if one is near enough to be worth suggesting. */
export function nearest(
  name: string,
  known: readonly string[],
  mostEdits = Math.max(2, name.length / 2),
): string | undefined {
  const best = closest(name.slice(0, 80), known);
  return best !== undefined && distance(name.slice(0, 80), best) <= mostEdits ? best : undefined;
}
