export interface Matching<T> {
  pairs: [T, T][];
  lost: T[];
  gained: T[];
}

/** Pairs items of equal key in order, trying each kind of key in turn on what is left. An empty key matches nothing. */
export function matchUp<T>(before: readonly T[], after: readonly T[], ...keys: ((item: T) => string)[]): Matching<T> {
  const pairs: [T, T][] = [];
  let lost = [...before];
  let gained = [...after];
  for (const keyOf of keys) {
    if (lost.length === 0 || gained.length === 0) break;
    // By place, not by value: two equal strings are two items.
    const waiting = placesByKey(gained, keyOf);
    const taken = new Uint8Array(gained.length);
    lost = lost.filter((item) => {
      const place = waiting.get(keyOf(item))?.pop();
      if (place === undefined) return true;
      pairs.push([item, gained[place] as T]);
      taken[place] = 1;
      return false;
    });
    gained = gained.filter((_, place) => !taken[place]);
  }
  return { pairs, lost, gained };
}

/** Each list runs backwards, so that `pop` gives the earliest. */
function placesByKey<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, number[]> {
  const byKey = new Map<string, number[]>();
  for (let place = items.length - 1; place >= 0; place--) {
    const key = keyOf(items[place] as T);
    const places = byKey.get(key);
    if (places) places.push(place);
    else if (key !== '') byKey.set(key, [place]);
  }
  return byKey;
}
