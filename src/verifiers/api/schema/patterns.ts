import { type Automaton, accepts, advance, begin, compile } from './automaton.ts';

const MAX_SEARCHED = 3000;
/** Line breaks are left out, for an author who writes `.*` means anything. Readable characters come first. */
const ALPHABET = [
  ...new Set(['a', 'A', '0', ...Array.from({ length: 95 }, (_, index) => String.fromCharCode(126 - index)), '\t', 'é']),
];
const BEYOND_ALPHABET = /[^ -~]|\\[uxnrfv]/;

/** True when every string that matches all of `sent` matches all of `read`, else one that does not, if it can be told. */
export function matchesAllOf(
  sent: string[],
  read: string[],
  values?: Set<string>,
): true | { example: string } | undefined {
  const needed = read.filter((pattern) => !sent.includes(pattern));
  if (needed.length === 0) return true;
  const [given = [], wanted = []] = [sent, needed].map((patterns) =>
    patterns.flatMap((pattern) => compile(pattern) ?? []),
  );
  if (wanted.length < needed.length) return undefined;
  if (values) {
    const example = [...values].find((json) => !wanted.every((each) => matches(each, String(JSON.parse(json)))));
    return example === undefined ? true : { example };
  }
  const found = search(given, wanted);
  if (found === true) return [...sent, ...needed].some((pattern) => BEYOND_ALPHABET.test(pattern)) ? undefined : true;
  return given.length === sent.length ? found : undefined;
}

function matches(automaton: Automaton, text: string): boolean {
  return accepts(
    automaton,
    [...text].reduce((current, character) => advance(automaton, current, character), begin(automaton)),
  );
}

/** Runs all the automata side by side over every string, shortest first, until their states repeat. */
function search(given: Automaton[], wanted: Automaton[]): true | { example: string } | undefined {
  const all = [...given, ...wanted];
  const tests = [...new Set(all.flatMap(({ states }) => states.flatMap(({ test }) => test ?? [])))];
  const signature = (character: string): string => tests.map((test) => Number(test.test(character))).join('');
  const distinct = [...new Map(ALPHABET.toReversed().map((character) => [signature(character), character])).values()];
  const queue = new Map([['', { text: '', states: all.map(begin) }]]);
  for (const { text, states } of queue.values()) {
    const accepted = all.map((automaton, index) => accepts(automaton, states[index] ?? []));
    if (accepted.indexOf(false) >= given.length) return { example: JSON.stringify(text) };
    if (queue.size > MAX_SEARCHED) return undefined;
    for (const character of distinct.toReversed()) {
      const next = all.map((automaton, index) => advance(automaton, states[index] ?? [], character));
      const key = next.join('|');
      if (!queue.has(key)) queue.set(key, { text: text + character, states: next });
    }
  }
  return true;
}
