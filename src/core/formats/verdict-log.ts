import { Verdict } from '../model/verdict.ts';

export interface VerdictLines {
  verdicts: Verdict[];
  /** Lines that start as a verdict and are none: cut off, masked, of another schema, or overwritten on screen. */
  malformed: number;
  /** The runner dropped the end of the log, so verdicts may be missing. */
  truncated: boolean;
}

/** Time, stream, then `+` when the text continues that stream's previous line. */
const HEADER = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z ([0-9a-f]{2}[OE])([ +])/;
const SECTION_MARKER = /section_(?:start|end):\d+:[\w.-]+(?:\[[\w=, ]*\])?\r/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: an ANSI sequence starts with the escape character.
const ANSI_SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]/g;
const VERDICT_START = /^VERDICT(?:\s|$)/;
const LOG_CAP = /^Job's log exceeded limit of \d+ bytes\./;

/**
 * The verdicts in a raw GitLab job log, in order. Only a line that starts with the word counts, which leaves out echoed
 * commands. Anything in the job can print such a line: which jobs to believe is for the caller to decide.
 */
export function readVerdictLines(log: string): VerdictLines {
  const found: VerdictLines = { verdicts: [], malformed: 0, truncated: false };
  for (const line of wholeLines(log).flatMap((whole) => whole.split(SECTION_MARKER))) {
    const writes = line.replace(ANSI_SEQUENCE, '').trimEnd().split('\r');
    const shown = writes.pop() ?? '';
    // A person who checks the log cannot see what a carriage return wiped, so it is neither believed nor ignored.
    found.malformed += writes.filter((wiped) => VERDICT_START.test(wiped)).length;
    found.truncated ||= LOG_CAP.test(shown);
    if (!VERDICT_START.test(shown)) continue;
    const verdict = parseVerdict(shown.slice('VERDICT'.length));
    if (verdict) found.verdicts.push(verdict);
    else found.malformed++;
  }
  return found;
}

/** Drops the runner's headers and rejoins what it split, even when another stream wrote in between. */
function wholeLines(log: string): string[] {
  const lines: string[] = [];
  const latest = new Map<string, number>();
  for (const raw of log.split('\n')) {
    const [header = '', stream = '', mark] = HEADER.exec(raw) ?? [];
    const text = raw.slice(header.length);
    const continued = mark === '+' ? latest.get(stream) : undefined;
    if (continued === undefined) latest.set(stream, lines.push(text) - 1);
    else lines[continued] += text;
  }
  return lines;
}

function parseVerdict(json: string): Verdict | undefined {
  try {
    return Verdict.safeParse(JSON.parse(json)).data;
  } catch {
    return undefined;
  }
}
