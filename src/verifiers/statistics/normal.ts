const SERIES_LIMIT = 2.5;
const TERMS = 120;

/** The chance that a standard normal value exceeds `z`, with full relative precision far into the tail. */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z);
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < SERIES_LIMIT) {
    let sum = 0;
    for (let n = 0, term = z; n < TERMS; n++, term *= (z * z) / (2 * n + 1)) sum += term;
    return 0.5 - density * sum;
  }
  // Laplace's continued fraction, evaluated from its far end.
  let fraction = z;
  for (let n = TERMS; n > 0; n--) fraction = z + n / fraction;
  return density / fraction;
}
