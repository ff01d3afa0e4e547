export interface Span {
  start: number;
  end: number;
}

/** The index of the last span that starts at or before `at`, or -1. The spans are in order. */
export function lastStartingBy(spans: readonly Span[], at: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.start ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The spans are in order and do not overlap. */
export function within(spans: readonly Span[], at: number): boolean {
  return at < (spans[lastStartingBy(spans, at)]?.end ?? 0);
}
