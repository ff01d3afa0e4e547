import type { Progress } from '../core/model/verdict.ts';
import { plain } from '../core/render/plain.ts';

export interface Notice {
  progress: number;
  total?: number;
  message: string;
}

const QUIET_MS = 200;
/** Clients give up on a call that is silent for a minute, and one `npm ci` can take longer. */
const HEARTBEAT_MS = 10_000;

/** Turns a use case's progress into notices that are few, never far apart, and always rising, as the protocol demands. */
export function progressReporter(send: (notice: Notice) => void): { report(progress: Progress): void; stop(): void } {
  let latest: Progress = { message: 'Working' };
  let [progress, sentAt] = [0, Number.NEGATIVE_INFINITY];
  const emit = (): void => {
    const { message, done = 0, total = 0 } = latest;
    progress = Math.max(done, Math.round(progress * 1e4 + 1) / 1e4);
    sentAt = Date.now();
    send({ progress, total: total >= progress ? total : undefined, message: plain(message) });
  };
  const heartbeat = setInterval(emit, HEARTBEAT_MS);
  return {
    report(next) {
      latest = next;
      if (Date.now() - sentAt >= QUIET_MS) emit();
    },
    stop: () => clearInterval(heartbeat),
  };
}
