import type { Job, Switches } from '../state.ts';

const LINE_LIMIT = 8 * 1024;
const CLEAR = '\x1b[0K';
const colour = (code: number, text: string) => `\x1b[${code};1m${text}\x1b[0;m\n`;

/** gitlab-runner's timestamper: a long line, or a write that ends in `\r`, goes on in a line marked `+`. */
function stamp(time: string, writes: [stream: string, text: string][]) {
  const parts: Buffer[] = [];
  const midLine = new Set<string>();
  for (const [stream, text] of writes) {
    for (const piece of text.split(/(?<=\n|\r(?!\n))/).filter(Boolean)) {
      const bytes = Buffer.from(piece);
      for (let at = 0; at < bytes.length; at += LINE_LIMIT) {
        const chunk = bytes.subarray(at, at + LINE_LIMIT);
        parts.push(Buffer.from(`${time.replace('Z', '000Z')} ${stream}${midLine.has(stream) ? '+' : ' '}`), chunk);
        if (chunk.at(-1) === 10) midLine.delete(stream);
        else {
          midLine.add(stream);
          parts.push(Buffer.from('\n'));
        }
      }
    }
  }
  return Buffer.concat(parts);
}

/** The job's log as a runner would have uploaded it. */
export function traceOf(job: Job, { traceTimestamps, traceLimit }: Switches) {
  if (job.erased || !['running', 'success', 'failed', 'canceled'].includes(job.status)) return Buffer.alloc(0);
  const section = (edge: string) =>
    `section_${edge}:${Math.floor(Date.parse(job.createdAt) / 1000)}:step_script\r${CLEAR}`;
  const ending = job.status === 'success' ? colour(32, 'Job succeeded') : colour(31, 'ERROR: Job failed: exit code 1');
  const writes: [string, string][] = [
    ['00O', `${CLEAR}Running with gitlab-runner 19.3.0\x1b[0;m\n`],
    ['00O', section('start') + colour(36, 'Executing "step_script" stage of the job script')],
    ['01O', colour(32, `$ ./ci/${job.name}`)],
    ['01O', job.log ?? ''],
    ['00O', job.finishedAt ? section('end') + ending : ''],
  ];
  const whole = traceTimestamps ? stamp(job.createdAt, writes) : Buffer.from(writes.map(([, text]) => text).join(''));
  if (whole.length <= traceLimit) return whole;
  const notice = `Job's log exceeded limit of ${traceLimit} bytes.\nJob execution will continue but no more output will be collected.`;
  return Buffer.concat([whole.subarray(0, traceLimit), Buffer.from(`\n${colour(33, notice)}`)]);
}
