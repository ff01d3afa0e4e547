/** Items waiting to be matched by key. Each is given out once, in order. */
class Pool<T> {
  private readonly byKey = new Map<string, T[]>();

  constructor(items: readonly T[], keyOf: (item: T) => string) {
    for (const item of items.toReversed()) {
      const key = keyOf(item);
      const waiting = this.byKey.get(key);
      if (waiting) waiting.push(item);
      else this.byKey.set(key, [item]);
    }
  }

  take(key: string): T | undefined {
    return this.byKey.get(key)?.pop();
  }
}

export interface Matching<T> {
  pairs: [T, T][];
  lost: T[];
  gained: T[];
}

/** Pairs items of equal key, trying each kind of key in turn on what is left. An empty key matches nothing. */
export function matchUp<T>(before: readonly T[], after: readonly T[], ...keys: ((item: T) => string)[]): Matching<T> {
  const pairs: [T, T][] = [];
  let [lost, gained] = [[...before], [...after]];
  for (const keyOf of keys) {
    const pool = new Pool(gained, keyOf);
    const taken = new Set<T>();
    lost = lost.filter((item) => {
      const key = keyOf(item);
      const partner = key === '' ? undefined : pool.take(key);
      if (partner === undefined) return true;
      pairs.push([item, partner]);
      taken.add(partner);
      return false;
    });
    gained = gained.filter((item) => !taken.has(item));
  }
  return { pairs, lost, gained };
}
