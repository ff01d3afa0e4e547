import { lowestLevel } from '../model/level.ts';
import { accountKey, durationMs } from '../policy/fields.ts';

/** Gives a value that is as strict as both. The schema has checked each, so a rule may name their type. */
type Stricter = (own: never, group: never) => unknown;

const lower: Stricter = (own: number, group: number) => Math.min(own, group);
const higher: Stricter = (own: number, group: number) => Math.max(own, group);
const longer: Stricter = (own: string, group: string) => (durationMs(own) >= durationMs(group) ? own : group);
const lowerLevel: Stricter = (own, group) => lowestLevel([own, group]);
const both: Stricter = (own: string[], group: string[]) => [...new Set([...own, ...group])];
const common: Stricter = (own: string[], group: string[] | undefined) =>
  own.filter((item) => group?.some((other) => accountKey(other) === accountKey(item)) ?? true);
const firstOf =
  (...strictestFirst: unknown[]): Stricter =>
  (own, group) =>
    strictestFirst.find((value) => value === own || value === group);

/** The keys that have a stricter direction. `*` is a name. Any other key describes, and could loosen either way. */
export const STRICTER: Record<string, Stricter> = {
  mode: firstOf('observe', 'enforce'),
  'agents.*.ceiling': lowerLevel,
  'categories.*.ceiling': lowerLevel,
  'categories.*.requires': both,
  'categories.*.independent': firstOf(true, undefined, false),
  'tests.partialRuns': firstOf(false, true),
  'coverage.tolerance': lower,
  'licenses.allow': common,
  'verifiers.flaky.confidence': higher,
  'verifiers.flaky.residualRate': lower,
  'verifiers.perf.confidence': higher,
  'verifiers.perf.threshold': lower,
  'verifiers.proof.runs': higher,
  'approvals.role': firstOf('owner', 'maintainer', 'developer'),
  'approvals.accounts': common,
  'approvals.via': common,
  'approvals.assistedSteps': (own: string[], group: string[]) => (own.length > group.length ? own : group),
  'promotion.cleanMerges': higher,
  'promotion.demotion': firstOf('everywhere', 'touched'),
  'merge.maxLines': lower,
  'merge.riskBudget': lower,
  'merge.spotChecks': higher,
  'merge.upToDate': firstOf('always', 'overlap', 'never'),
  // Past this limit a person may approve without the pipeline.
  'merge.waitLimit': longer,
  'merge.updateDelay': longer,
};
