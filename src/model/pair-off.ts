/** Pairs items of two lists one to one by key, and returns what is left of each. No key, no pair. */
export function pairOff<T>([left, right]: readonly [T[], T[]], keyOf: (item: T) => string | undefined): [T[], T[]] {
  const waiting = new Map<string | undefined, T[]>();
  for (const item of right) {
    const key = keyOf(item);
    if (key !== undefined && !waiting.get(key)?.push(item)) waiting.set(key, [item]);
  }
  const paired = new Set<T>();
  const unpaired = left.filter((item) => {
    const match = waiting.get(keyOf(item))?.pop();
    return match === undefined || !paired.add(match);
  });
  return [unpaired, right.filter((item) => !paired.has(item))];
}
