import type { Source } from '../../source/source.ts';
import type { Span } from '../../source/spans.ts';
import { amountOf, type Block, type Dialect, type Marker, type MarkerRule, markersIn, nameIn } from './dialect.ts';
import { bracketsAfter, silentTryBraces } from './muted.ts';

const CALLEE =
  /(?<![\w$.])(?:(?:t|tap|Deno|QUnit)\.)?([xf]?(?:it|describe)|x?(?:test|context|specify|suite))(?=\s*[.([])/g;
const MODIFIER =
  /\s*(?:\.\s*(skip|only|todo|fixme|ignore|fails?|failing|concurrent|sequential|serial|parallel|describe|each|for|skipIf|runIf|if)\b|\["_{4}"\])/y;
const TAKES_ARGUMENTS = /^(?:each|for|skipIf|runIf|if)$/;
const FUNCTION_START = /(?:async\b\s*)?(?:function\b[^(){}]{0,80}(?=\()|(?=\()|[\w$]+(?=\s*=>))/y;

const ON_CALLEE: MarkerRule[] = [
  [/^x|\.(?:skip|todo|fixme|ignore)\b|\.skipIf\(true\)|\.runIf\(false\)/, 'skip'],
  [/\.(?:skipIf|runIf|if)\b/, 'skip', 'conditional'],
  [/^f|\.only\b/, 'only'],
  [/\.(?:fails?|failing)\b/, 'xfail'],
];
const IN_OPTIONS: MarkerRule[] = [
  [/^skip\s*:\s*(?:true|"_+")\s*$/, 'skip'],
  [/^(?:skip|ignore)\b(?!\s*:\s*false\s*$)/, 'skip', 'conditional'],
  [/^only\s*:\s*true\s*$/, 'only'],
  [/^(?:todo|fails|expectFailure)\b(?!\s*:\s*false\s*$)/, 'xfail'],
  [/^retr(?:y|ies)\s*:\s*(?!0)(\d+)?/, 'retry'],
  [/^timeout\s*:\s*(\d[\d_]*)\s*$/, 'timeout'],
];

function readBlock(source: Source, match: RegExpExecArray): Block[] {
  let callee = match[1] ?? '';
  let at = match.index + match[0].length;
  for (let found = source.matchAt(MODIFIER, at); found; found = source.matchAt(MODIFIER, at)) {
    const modifier = found[1] ?? source.text.slice(at + found[0].length - 6, at + found[0].length - 2);
    callee += `.${modifier}`;
    at += found[0].length;
    if (!TAKES_ARGUMENTS.test(modifier)) continue;
    at += source.matchAt(/<[^()]{0,300}>(?=\()|\s*"_*"/y, at)?.[0].length ?? 0;
    if (modifier.endsWith('If')) callee += source.matchAt(/\((?:true|false)\)/y, at)?.[0] ?? '';
    if (source.code[at] === '(' && source.code[at - 1] !== '"') at = source.past(at);
  }
  const open = source.skipBlank(at);
  const [title, ...rest] = source.code[open] === '(' ? source.items(open) : [];
  if (!title) return [];
  const titled = source.code[title.start] === '"';
  const body = rest.map((argument) => functionBody(source, argument)).find((start) => start !== undefined);
  // Neither `test.skip(onWindows, 'why')` nor a curve's `fit('linear', points)` declares a test.
  if (body === undefined && (!titled || callee[0] === 'f')) return [];

  const end = source.past(open);
  const markers = [...markersIn(callee, match.index, ON_CALLEE), ...rest.flatMap((item) => optionsIn(source, item))];
  const chained = source.matchAt(/\.(timeout|retries)\((\d[\d_]*)\)/y, end);
  if (chained)
    markers.push({ kind: chained[1] === 'timeout' ? 'timeout' : 'retry', at: end, amount: amountOf(chained[2]) });
  const kind = /describe|context|suite/.test(callee) ? 'suite' : 'test';
  return [{ kind, name: nameIn(source, title), start: match.index, end, body: body ?? title.end, markers }];
}

function functionBody(source: Source, argument: Span): number | undefined {
  const head = source.matchAt(FUNCTION_START, argument.start);
  if (!head) return undefined;
  const parameters = argument.start + head[0].length;
  const after = source.code[parameters] === '(' ? source.past(parameters) : parameters;
  const arrow = source.matchAt(/\s*(?::[^={}]{0,80})?(?:=>\s*\{?|\{)/y, after);
  return arrow ? after + arrow[0].length : undefined;
}

function optionsIn(source: Source, argument: Span): Marker[] {
  const milliseconds = /^(\d[\d_]*)\s*$/.exec(source.peek(argument));
  if (milliseconds) return [{ kind: 'timeout', at: argument.start, amount: amountOf(milliseconds[1]) }];
  if (source.code[argument.start] !== '{') return [];
  return source.items(argument.start).flatMap((option) => markersIn(source.peek(option), option.start, IN_OPTIONS));
}

/** `await expect(…).rejects.toThrow().catch(() => {})` */
function silentCatches(source: Source): Span[] {
  return Array.from(
    source.code.matchAll(/\.catch\(\s*(?:\(\w*\)|\w+)\s*=>\s*(?:\{\s*\}|null|undefined)\s*\)/g),
    ({ index }) => ({
      start: source.lineAt(index).start,
      end: index,
    }),
  );
}

export const javascript: Dialect = {
  blocks: (source) => [...source.code.matchAll(CALLEE)].flatMap((match) => readBlock(source, match)),
  assertion:
    /(?<![\w$])(?<!function )(?:expect(?:[A-Z]\w*|\.(?:soft|poll|assertions|hasAssertions))?|assert\w*(?:\.\w+){0,2}|t\.(?:is|not|ok|notOk|true|false|truthy|falsy|like|regex|same|match|has|type|error|fail|snapshot|rejects|\w{0,12}(?:[eE]qual|[tT]hrow|Same)\w{0,6}))(?=[(<])|\.should\b/g,
  statements: [
    ['skip', /(?<![\w$.])(?:this|t|ctx|context|test)\.(?:skip|fixme)\((?!\s*"_*"\s*,)|(?<![\w$.])pending\((?=[")])/g],
    ['xfail', /(?<![\w$.])(?:t\.todo|test\.fail)\((?!\s*"_*"\s*,)/g],
    ['retry', /\b(?:this\.retries|jest\.retryTimes)\((?!0)(\d+)?/g],
    ['timeout', /\b(?:this\.timeout|t\.timeout|(?:jest|test)\.setTimeout)\((\d[\d_]*)\)/g],
    ['exit', /\breturn(?=[ \t]*(?:[;}\r\n]|(?:true|undefined|done\(\));?\r?\n))|\bprocess\.exit\(0?\)/g],
  ],
  table: /\.(?:each|for)\(\s*\[/g,
  muted: (source) => [
    ...silentTryBraces(source, /catch/),
    ...silentCatches(source),
    ...bracketsAfter(source, /\bif\s*\((?:false|0)\)\s*\{/g),
  ],
};
