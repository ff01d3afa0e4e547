import type { Source } from '../../source/source.ts';
import { type Block, bodyBrace, type Dialect, type MarkerRule, markersIn, nameIn } from './dialect.ts';
import { bracketsAfter } from './muted.ts';

const GINKGO_PREFIXES: MarkerRule[] = [
  [/^[XP]/, 'skip'],
  [/^F/, 'only'],
];

function functions(source: Source): Block[] {
  const declaration = /^func (?:\([^()\n]{0,100}\) )?((?:Test|Fuzz|Example)(?!Main\b)\w*)(?=\()/gm;
  return [...source.code.matchAll(declaration)].flatMap(({ 0: text, 1: name = '', index }): Block[] => {
    const brace = bodyBrace(source, index + text.length);
    if (brace === undefined) return [];
    return [{ kind: 'test', name, start: index, end: source.past(brace), body: brace + 1, markers: [] }];
  });
}

function subtests(source: Source): Block[] {
  const call = /\b(?:t|s|suite)\.Run\(|(?<![\w.])[XPF]?(?:It|Describe|Context|When)\((?=")/g;
  return [...source.code.matchAll(call)].flatMap(({ 0: text, index }): Block[] => {
    const open = index + text.length - 1;
    const [title, run] = source.items(open);
    const brace = run && source.code.startsWith('func', run.start) ? bodyBrace(source, run.start, run.end) : undefined;
    // A subtest with a computed name is the body of a loop over a table, and is read as part of its test.
    if (!title || brace === undefined || source.code[title.start] !== '"') return [];
    const kind = /Run|It/.test(text) ? 'test' : 'suite';
    const markers = markersIn(text, index, GINKGO_PREFIXES);
    return [{ kind, name: nameIn(source, title), start: index, end: source.past(open), body: brace + 1, markers }];
  });
}

/** A build constraint keeps the whole file out of a plain `go test`. */
function constraints(source: Source): Block[] {
  const constraint = source.comments.find(({ start }) => source.text.startsWith('//go:build ', start));
  if (!constraint) return [];
  const conditional = source.text.slice(constraint.start, constraint.end).trim() !== '//go:build ignore';
  const markers = [{ kind: 'skip' as const, at: constraint.start, conditional }];
  return [{ kind: 'suite', name: '', start: 0, end: source.code.length, body: 0, markers }];
}

export const go: Dialect = {
  blocks: (source) => [...constraints(source), ...functions(source), ...subtests(source)],
  assertion:
    /\b(?:t|tb|b)\.(?:Errorf?|Fatalf?|Fail|FailNow)(?=\()|(?<!func )\b(?:(?:assert|require|is|qt)\.(?!New\b)\w+|(?:assert|require|check|expect)[A-Z]\w*|Expect|(?:s|suite|c)\.(?:Require|Assert|Check|Equal|True|False|Nil|NotNil|NoError|Contains|Len))(?=\()/g,
  statements: [
    ['skip', /\b(?:t|tb|T\(\))\.Skip(?:f|Now)?\(/g],
    ['exit', /\breturn(?= *[\r\n}])|\bos\.Exit\(0\)/g],
  ],
  table: /(?:\]struct ?\{[^{}]{0,2000}\}|\b(?:tests|\w{0,30}[cC]ases) :?= (?:\[\]|map\[string\])(?!struct)\w+)\{/g,
  muted: (source) => bracketsAfter(source, /\bif false \{/g),
};
