import { constants } from 'node:os';
import type { RunContext } from '../../core/model/verdict.ts';
import { progressDisplay } from './progress.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Shows the progress of long work, and lets it clean up after Ctrl-C before the process ends. */
export async function withRunContext<T>(work: (context: Required<RunContext>) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const display = progressDisplay(process.stderr);
  try {
    return await work({ signal: controller.signal, onProgress: display.show });
  } finally {
    display.stop();
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (controller.signal.aborted) process.exit(128 + constants.signals[controller.signal.reason as NodeJS.Signals]);
  }
}
