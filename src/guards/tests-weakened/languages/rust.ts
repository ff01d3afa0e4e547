import type { Source } from '../../source/source.ts';
import { attributeReader, type Block, bodyBrace, type Dialect, type MarkerRule, markersIn } from './dialect.ts';
import { bracketsAfter } from './muted.ts';

const DECLARATION = /\b(?:pub(?:\(\w+\))? +)?(?:async +)?(?:fn +(\$?\w+)|mod +(\w+))/g;
const TEST_ATTRIBUTE = /^#\[(?:\w+::){0,3}(?:\w*test|test_case|quickcheck)\b/;
const ATTRIBUTES: MarkerRule[] = [
  [/^#\[(?:ignore\b|cfg\((?:any\(\)|false)\))/, 'skip'],
  [/^#\[(?:cfg_attr\(.*\bignore\b|cfg\((?!test\)))/s, 'skip', 'conditional'],
  [/^#\[should_panic\b/, 'xfail'],
  [/^#\[(?:\w+::)?(?:retry|flaky_test)\b/, 'retry'],
  [/^#\[(?:\w+::)?timeout\((\d[\d_]*)/, 'timeout'],
];

function blocks(source: Source): Block[] {
  const attributesOf = attributeReader(source, /#(?=\[)/g);
  return [...source.code.matchAll(DECLARATION)].flatMap(({ 0: text, 1: fn, 2: module = '', index }): Block[] => {
    const attributes = attributesOf(index);
    const marksTests = fn ? TEST_ATTRIBUTE : /^#\[cfg\(.*\btest\b/;
    const isForTests = /^tests?$/.test(module) || attributes.some((span) => marksTests.test(source.peek(span)));
    const brace = isForTests ? bodyBrace(source, index + text.length) : undefined;
    if (brace === undefined) return [];
    const markers = attributes.flatMap((span) => markersIn(source.peek(span), span.start, ATTRIBUTES));
    const start = attributes[0]?.start ?? index;
    return [
      { kind: fn ? 'test' : 'suite', name: fn ?? module, start, end: source.past(brace), body: brace + 1, markers },
    ];
  });
}

export const rust: Dialect = {
  blocks,
  assertion: /\b(?:(?:prop_)?assert\w*!|(?<!fn )assert\w*(?=\())/g,
  statements: [['exit', /\breturn(?= *(?:Ok\(\(\)\))?;)|\bprocess::exit\(0\)/g]],
  muted: (source) => bracketsAfter(source, /\bif false \{|\blet _ = (?:\w+::){0,2}catch_unwind\(/g),
};
