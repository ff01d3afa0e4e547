import { nearest } from '../../../core/model/nearest.ts';
import type { FlowFinding, FlowRule, FlowSeverity } from './model.ts';

export type Path = readonly PropertyKey[];

/** A finding that knows its place in the data, and not yet its line. */
export type FlowProblem = Omit<FlowFinding, 'line'> & { path: Path };

const problem =
  (severity: FlowSeverity) =>
  (rule: FlowRule, path: Path, message: string): FlowProblem => ({ severity, rule, path, message });

export const refused = problem('refused');
export const broken = problem('broken');
export const flowWarning = problem('warning');

export function suggestion(name: string, known: readonly string[]): string {
  const meant = nearest(name, known);
  return meant ? ` (nearest: ${meant})` : '';
}
