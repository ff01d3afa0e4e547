/**
 * Whether a deployment may be under way, from the ages of the pushes that production has not shown yet.
 * One that has just run out of time ends the allowance, so that steady merging cannot hide an outage.
 * One from long ago does not: that push was evidently never meant to deploy.
 */
export function isDeploying(agesMs: readonly number[], timeoutMs: number): boolean {
  const isOverdue = (age: number): boolean => age >= timeoutMs && age < 2 * timeoutMs;
  return agesMs.some((age) => age < timeoutMs) && !agesMs.some(isOverdue);
}
