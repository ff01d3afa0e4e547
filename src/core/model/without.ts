/** The items that are not among the others, each once. */
export function without(items: Iterable<string>, others: Iterable<string>): string[] {
  const excluded = new Set(others);
  return [...new Set(items)].filter((item) => !excluded.has(item));
}
