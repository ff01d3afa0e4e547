export interface Span {
  start: number;
  end: number;
}

/** The index of the last span that starts at or before `at`, or -1. The spans are in order. */
export function lastStartingBy(spans: readonly Span[], at: number): number {
  let low = 0;
  let high = spans.length;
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

/** The spans are in order, and none lies inside another. */
export function overlaps(spans: readonly Span[], { start, end }: Span): boolean {
  return start < (spans[lastStartingBy(spans, Math.max(start, end - 1))]?.end ?? 0);
}

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

/** The line of an offset, from 1 as an editor counts. */
export function lineAmong(starts: readonly number[], at: number): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  return Math.max(low, 1);
}
