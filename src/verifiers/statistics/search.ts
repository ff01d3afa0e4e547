/** The smallest whole number from `least` for which `holds` is true. It must stay true for every larger one. */
export function smallestWhere(least: number, holds: (n: number) => boolean): number {
  let [below, enough] = [least - 1, least];
  while (!holds(enough)) [below, enough] = [enough, enough * 2 + 1];
  while (enough - below > 1) {
    const middle = Math.floor((below + enough) / 2);
    if (holds(middle)) enough = middle;
    else below = middle;
  }
  return enough;
}
