import { constants } from 'node:os';
import yoctoSpinner from 'yocto-spinner';
import type { Progress, RunContext } from '../model/verdict.ts';
import { plain } from '../render/plain.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives long work a progress line on a terminal, and lets it clean up after Ctrl-C before the process ends. */
export async function withRunContext<T>(work: (context: Required<RunContext>) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const spinner = process.stderr.isTTY ? yoctoSpinner({ handleSignals: false }) : undefined;
  const started = performance.now();
  const onProgress = (progress: Progress): void => {
    if (!spinner) return;
    spinner.text = describe(progress, performance.now() - started);
    if (!spinner.isSpinning) spinner.start();
  };
  try {
    return await work({ signal: controller.signal, onProgress });
  } finally {
    spinner?.stop();
    for (const signal of SIGNALS) process.off(signal, interrupt);
    if (controller.signal.aborted) process.exit(128 + constants.signals[controller.signal.reason as NodeJS.Signals]);
  }
}

function describe({ message, done, total }: Progress, elapsedMs: number): string {
  if (!done || !total) return plain(message);
  const seconds = Math.ceil(((total - done) * elapsedMs) / done / 1000);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${plain(message)} (${done}/${total}, about ${left} left)`;
}
