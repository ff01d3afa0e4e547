/** A state reads one character if it has a test, and none otherwise. */
interface State {
  test?: RegExp;
  only?: '^' | '$';
  next: number[];
}

/** A regular expression that runs without backtracking, so no pattern in a contract can stall it. */
export interface Automaton {
  states: State[];
  start: number;
}

const ACCEPT = 0;
const MAX_STATES = 5000;
const MAX_PATTERN_LENGTH = 1000;
const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)|\((?:\?:|\?<\w+>)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
/** Lookaround, back-references, word boundaries, and escapes that mean different things to different engines. */
const UNSUPPORTED = /\(\?(?!:|<\w)|\\(?![dDwWsStnrfvux])[a-zA-Z1-9]|\[:|&&|[*+?}]\+/;

/** Adds the states of a piece of pattern before `next`, and gives the first. */
type Piece = (next: number) => number;

export function compile(pattern: string): Automaton | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || UNSUPPORTED.test(pattern.replace(/\\\W/g, '_'))) return undefined;
  const states: State[] = [{ next: [] }];
  const add = (state: State): number => {
    if (states.length > MAX_STATES) throw new RangeError('too many states');
    return states.push(state) - 1;
  };
  const tokens = [...(`[^]*(?:${pattern})[^]*`.match(TOKEN) ?? [])];
  const choice = (): Piece => {
    const options: Piece[][] = [[]];
    for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
      if (token === '|') options.push([]);
      else options.at(-1)?.push(repeated(atom(token)));
    }
    return (next) => add({ next: options.map((pieces) => pieces.reduceRight((after, piece) => piece(after), next)) });
  };
  const atom = (token: string): Piece => {
    if (token.startsWith('(')) return choice();
    const reads: Partial<State> = token === '^' || token === '$' ? { only: token } : { test: new RegExp(token) };
    return (next) => add({ ...reads, next: [next] });
  };
  const repeated = (piece: Piece): Piece => {
    const bounds = boundsOf(tokens[0] ?? '');
    if (!bounds) return piece;
    tokens.shift();
    const [least, most] = bounds;
    return (next) => {
      let first = next;
      if (most === Infinity) {
        const loop: State = { next: [next] };
        first = add(loop);
        loop.next.push(piece(first));
      } else for (let n = least; n < most; n++) first = add({ next: [piece(first), next] });
      for (let n = 0; n < least; n++) first = piece(first);
      return first;
    };
  };
  try {
    new RegExp(pattern);
    return { states, start: choice()(ACCEPT) };
  } catch {
    return undefined;
  }
}

function boundsOf(token: string): [number, number] | undefined {
  const [, sign, least, comma, most] = /^(?:([*+?])|\{(\d+)(,)?(\d*)\})/.exec(token) ?? [];
  if (sign) return [sign === '+' ? 1 : 0, sign === '?' ? 1 : Infinity];
  return least === undefined ? undefined : [Number(least), comma ? Number(most || Infinity) : Number(least)];
}

function closure({ states }: Automaton, from: readonly number[], anchors: string): number[] {
  const reached = new Set(from);
  for (const index of reached) {
    const { test, only, next = [] } = states[index] ?? {};
    if (!test && (!only || anchors.includes(only))) for (const each of next) reached.add(each);
  }
  return [...reached].sort((a, b) => a - b);
}

export function begin(automaton: Automaton): number[] {
  return closure(automaton, [automaton.start], '^');
}

export function advance(automaton: Automaton, current: readonly number[], character: string): number[] {
  const { states } = automaton;
  const moved = current.flatMap((index) => (states[index]?.test?.test(character) ? states[index].next : []));
  return closure(automaton, moved, '');
}

export function accepts(automaton: Automaton, current: readonly number[]): boolean {
  return closure(automaton, current, '$').includes(ACCEPT);
}
