interface Cache<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function remember<K, V>(cache: Cache<K, V>, key: K, compute: () => V): V {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as V;
}

/** For values defined in terms of each other: one that needs itself gets `undefined`. */
export function rememberAcyclic<K, V>(cache: Cache<K, V | undefined>, key: K, compute: () => V): V | undefined {
  return remember(cache, key, () => {
    cache.set(key, undefined);
    return compute();
  });
}
