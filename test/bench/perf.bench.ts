import { type Conditions, simulate } from '../verifiers/perf/simulate.ts';
import type { Figure } from './measure.ts';

const TRIALS = 1000;

type Answer = keyof ReturnType<typeof simulate>;

const ROWS: [Conditions, Answer, Partial<Figure>?][] = [
  [{ slowDown: 0, noise: 0.05 }, 'within', { atLeast: 90 }],
  [{ slowDown: 0.05, noise: 0.05 }, 'regression', { atMost: 5 }],
  [{ slowDown: 0.1, noise: 0.05 }, 'within', { atMost: 5 }],
  [{ slowDown: 0.2, noise: 0.05 }, 'regression', { atLeast: 95 }],
  [{ slowDown: 0, noise: 0.05, spikes: 0.1 }, 'regression', { atMost: 5 }],
  [{ slowDown: 0, noise: 0.2 }, 'regression', { atMost: 5 }],
  [{ slowDown: 0.2, noise: 0.2 }, 'within', { atMost: 5 }],
];

export default async function (): Promise<Figure[]> {
  return ROWS.map(([conditions, answer, target]) => {
    const shares = simulate(conditions, TRIALS);
    const name = `perf: ${answer} at ${JSON.stringify(conditions)}`;
    return { name, value: shares[answer] * 100, unit: '%', detail: JSON.stringify(shares), ...target };
  });
}
