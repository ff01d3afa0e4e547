import { clip } from '../model/words.ts';
import { hideSecrets } from './hide-secrets.ts';

interface Place {
  file: string;
  line: number;
}

const MAX_OUTPUT_CHARACTERS = 20_000;
const MAX_LINE_CHARACTERS = 2000;
const SHOWN = { lines: 6, characters: 200 };

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the codes that set a colour
const COLOUR = /(?:\x1b|#x1B|\uFFFD)?\[\d[\d;]*m/g;
/** A stack frame, a line of quoted source, or a runner's own chatter. */
const NO_MESSAGE =
  /^\s*(?:at \S|❯ |File "|\S+:\d+(?::in .*)?$|>? ?\d* +\| |(?:===|---) [A-Z]+|note: run with|\.\.\. \d+ more|[-_~^─ ]*$)/;
/** `src/cart.js:12`, `File "cart.py", line 12`, `Cart.cs:line 12`. */
const PLACE = /(?<![\w@./-])([\w@./-]+\.[a-z]{1,6})(?::|", line |:line )(\d{1,7})/g;
const FOREIGN = /(?:^|\/)(?:node_modules|site-packages|dist-packages|gems|vendor|\.cargo|pkg\/mod)\//;

/** What is worth keeping of a failure's text. It ends at a line, so that no secret is cut in a way that hides its shape. */
export function keptOutput(text: string): string {
  const [own = ''] = text.split(/^System (?:Out|Err):$/m);
  if (own.length <= MAX_OUTPUT_CHARACTERS) return own;
  // Python names the error last, and the others first.
  const [start, end] = [own.slice(0, MAX_OUTPUT_CHARACTERS / 2), own.slice(-MAX_OUTPUT_CHARACTERS / 2)];
  return start.slice(0, start.lastIndexOf('\n') + 1) + end.slice(end.indexOf('\n') + 1 || end.length);
}

/** The few lines that say what went wrong, with no secret in them. `test` is the test's name. */
export function failureMessage(output: string, test: string): string {
  const lines = output.replace(COLOUR, '').split(/\r?\n/);
  const fromPytest = lines.flatMap((line) => /^\s*E (.*)/.exec(line)?.[1] ?? []);
  const lastFrame = lines.findLastIndex((line) => /^ {2}File ".*", line \d/.test(line));
  const afterFrames = lines.findIndex((line, at) => at > lastFrame && /^\S/.test(line));
  const said = fromPytest.length > 0 ? fromPytest : lastFrame < 0 ? lines : lines.slice(afterFrames);
  const message = said.filter((line) => line.length <= MAX_LINE_CHARACTERS && !NO_MESSAGE.test(line));
  const shown = message.slice(0, SHOWN.lines).map((line) => line.trim());
  // A later line, or the source that the runner quotes, can name a password where the lines shown do not.
  const subject = [test, ...message.slice(SHOWN.lines), ...lines.filter((line) => /^\s*> /.test(line))].join('\n');
  return hideSecrets(shown.join('\n'), subject)
    .split('\n')
    .map((line) => clip(line, SHOWN.characters))
    .join('\n');
}

/** The lines of the repository that the output names. A path that could be either of two files names none. */
export function placesIn(output: string, paths: readonly string[]): Place[] {
  const named = [...output.replace(COLOUR, '').replaceAll('\\', '/').matchAll(PLACE)]
    .filter(([, path = '']) => !FOREIGN.test(path))
    .slice(0, 50);
  const places = named.flatMap(([, written = '', line]) => {
    const path = written.replace(/^(?:\.\.?\/)+/, '');
    const holding = paths.filter((known) => path.endsWith(known) && `/${path}`.endsWith(`/${known}`));
    const within = paths.filter((known) => known.endsWith(`/${path}`));
    const file = holding.toSorted((a, b) => b.length - a.length)[0] ?? (within.length === 1 ? within[0] : undefined);
    return file ? [{ file, line: Number(line) }] : [];
  });
  return [...new Map(places.map((place) => [`${place.file}:${place.line}`, place])).values()];
}
