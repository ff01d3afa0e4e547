import yoctoSpinner from 'yocto-spinner';
import type { Progress } from '../../core/model/verdict.ts';
import { reportLine } from '../../core/render/verdict.ts';

export interface ProgressDisplay {
  show(progress: Progress): void;
  stop(): void;
}

const LOG_EVERY_MS = 60_000;

/** A spinner on a terminal. Anywhere else, such as in a job log, one line a minute. */
export function progressDisplay(stream: NodeJS.WriteStream, now = () => performance.now()): ProgressDisplay {
  const spinner = stream.isTTY ? yoctoSpinner({ stream, handleSignals: false }) : undefined;
  let logged = now();
  // A set-up that came before the first counted step says nothing of the pace.
  let counting: number | undefined;
  return {
    show(progress) {
      if (progress.done !== undefined) counting ??= now();
      const text = (): string => reportLine(describe(progress, now() - (counting ?? 0)));
      if (spinner) {
        spinner.text = text();
        if (!spinner.isSpinning) spinner.start();
      } else if (now() - logged >= LOG_EVERY_MS) {
        logged = now();
        stream.write(`${text()}\n`);
      }
    },
    stop: () => void spinner?.stop(),
  };
}

function describe({ message, done, total }: Progress, elapsedMs: number): string {
  if (!done || !total) return message;
  const seconds = Math.ceil(((total - done) * elapsedMs) / done / 1000);
  const left = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  return `${message} (${done}/${total}, about ${left} left)`;
}
