import type { Change, Direction } from '../change.ts';
import type { Place } from '../openapi/place.ts';

export interface Usage {
  direction: Direction;
  /** The value travels as text (a parameter, a form, XML), where a number is also a string. */
  textual: boolean;
}

/** Two schemas further down that must be compared too. Each side is a list of schemas that all apply. */
export interface Descent {
  /** How the path goes on: `.name`, `[]`. */
  label: string;
  base: Place[];
  head: Place[];
}

/** What comparing one level of two schemas gives. */
export interface SchemaStep {
  changes: (Change & { label?: string })[];
  descents: Descent[];
}

export interface SchemaScope extends Usage {
  /** The head's schema, for a change with no keyword of its own to point at. */
  at: Place;
  same(base: readonly Place[], head: readonly Place[]): boolean;
}

export function joinSteps(steps: readonly Partial<SchemaStep>[]): SchemaStep {
  return {
    changes: steps.flatMap((step) => step.changes ?? []),
    descents: steps.flatMap((step) => step.descents ?? []),
  };
}
