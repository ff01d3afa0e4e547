/** Few enough digits to read, and enough to check by hand. */
export function rounded(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

/** `percent(0.05)` is "5%". */
export function percent(fraction: number, digits = 4): string {
  return `${rounded(fraction * 100, digits)}%`;
}
