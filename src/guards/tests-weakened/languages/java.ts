import type { Source } from '../../source/source.ts';
import { attributeReader, type Block, bodyBrace, type Dialect, type MarkerRule, markersIn } from './dialect.ts';
import { bracketsAfter, silentTryBraces } from './muted.ts';

const DECLARATION =
  /\b(?:(?:public|protected|private|static|final|abstract)\s+){0,4}(?:void\s+(\w+)(?=\s*\()|(?<!\.)class\s+(\w+))/g;
const TEST_ANNOTATION =
  /^@(?:[\w.]*\.)?(?:Test|ParameterizedTest|RepeatedTest|RetryingTest|TestTemplate|Theory|Property)\b/;
const ANNOTATIONS: MarkerRule[] = [
  [/^@(?:[\w.]*\.)?(?:Disabled|Ignore)\b(?!\.)|^@Test\b.*\benabled\s*=\s*false/s, 'skip'],
  [/^@(?:Disabled|Enabled)[A-Z]/, 'skip', 'conditional'],
  [/^@(?:ExpectedToFail|Test\b.*\bexpected(?:Exceptions)?\s*=\s*(?:AssertionError|Throwable)\b)/s, 'xfail'],
  [/^@(?:Retry\w*|RepeatedIfExceptionsTest|Flaky\w*)(?:\(\s*(\d+))?|\bretryAnalyzer\b/, 'retry'],
  [/(?:^@Timeout\((?:value\s*=)?|\btime[oO]ut\s*=)\s*(\d[\d_]*)/, 'timeout'],
];

function blocks(source: Source): Block[] {
  const annotationsOf = attributeReader(source, /@[\w.]+/g);
  const junit3 = /\bextends\s+\w*TestCase\b/.test(source.code);
  return [...source.code.matchAll(DECLARATION)].flatMap(({ 0: text, 1: method, 2: type = '', index }): Block[] => {
    const annotations = annotationsOf(index);
    const isTest =
      annotations.some((span) => TEST_ANNOTATION.test(source.peek(span))) || (junit3 && method?.startsWith('test'));
    const brace = bodyBrace(source, index + text.length);
    if (brace === undefined || (method && !isTest)) return [];
    const markers = annotations.flatMap((span) => markersIn(source.peek(span), span.start, ANNOTATIONS));
    const start = annotations[0]?.start ?? index;
    return [
      {
        kind: method ? 'test' : 'suite',
        name: method ?? type,
        start,
        end: source.past(brace),
        body: brace + 1,
        markers,
      },
    ];
  });
}

export const java: Dialect = {
  blocks,
  assertion: /(?<!void )\b(?:assert\w*|verify\w*|expect\.that|andExpect|fail)(?=\()|\bassert /g,
  statements: [
    ['skip', /\bassume(?:True|False|That|NotNull)\(|\bAssumptions\.abort\(|\bthrow new SkipException\(/g],
    ['exit', /\breturn(?=\s*;)|\bSystem\.exit\(0\)/g],
  ],
  table: /@(?:CsvSource|ValueSource)\(\s*(?:\w+\s*=\s*)?\{/g,
  muted: (source) => [
    ...silentTryBraces(source, /\b(?:Throwable|Error|Exception|Assertion\w*Error)\b/),
    ...bracketsAfter(source, /\bif\s*\(false\)\s*\{/g),
  ],
};
