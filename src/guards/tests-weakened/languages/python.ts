import type { Source } from '../../source/source.ts';
import { attributeReader, type Block, type Dialect, type MarkerRule, markersIn } from './dialect.ts';
import { blocksUnder, silentTryBlocks } from './muted.ts';

const MARKS: MarkerRule[] = [
  [
    /^(?:@|pytestmark\s*=\s*)(?:(?:pytest\.)?mark\.|unittest\.)?(?:skip\b|skip[iI]f\(\s*True\s*[,)])|^__test__\s*=\s*False/,
    'skip',
  ],
  [/^@[\w.]{0,60}(?:skip|requires?_|needs_)|mark\.skip/, 'skip', 'conditional'],
  [/\b(?:xfail|expectedFailure)\b/, 'xfail'],
  [/\b(?:flaky|retry)\b(?:\(\s*(?:\w+\s*=\s*)?(\d+))?/, 'retry'],
  [/\btimeout\(\s*(\d+)/, 'timeout'],
];

function blocks(source: Source): Block[] {
  const decoratorsOf = attributeReader(source, /@[\w.]+/g);
  const found: Block[] = [];
  for (const line of source.lines) {
    const marks = source.matchAt(/(?:pytestmark|__test__)\s*=/y, line.start);
    if (marks) {
      const { start, blockEnd: end } = line.parent ?? { start: 0, blockEnd: source.code.length };
      const markers = markersIn(source.peek({ start: line.start, end: line.blockEnd }), line.start, MARKS);
      // Under anything but a class, such as an `if`, the marks belong to the module and hold only sometimes.
      if (!line.parent || source.code.startsWith('class', start))
        found.push({ kind: 'suite', name: '', start, end, body: start, markers });
      else
        found.push({
          kind: 'suite',
          name: '',
          start: 0,
          end: source.code.length,
          body: 0,
          markers: markers.map((marker) => ({ ...marker, conditional: true })),
        });
    }
    const match = source.matchAt(/(?:async +)?def +(test\w*)|class +(\w+)/y, line.start);
    if (!match) continue;
    const decorators = decoratorsOf(line.start);
    if (decorators.some((decorator) => /^@[\w.]*(?:fixture|route|command)\b/.test(source.peek(decorator)))) continue;
    // A function inside a function is never collected.
    if (match[1] && line.parent && source.matchAt(/(?:async +)?def /y, line.parent.start)) continue;
    found.push({
      kind: match[1] ? 'test' : 'suite',
      name: match[1] ?? match[2] ?? '',
      start: decorators[0]?.start ?? line.start,
      end: line.blockEnd,
      body: source.lineAt(source.past(line.start + match[0].length) - 1).end,
      markers: decorators.flatMap((decorator) => {
        const text = source.peek(decorator, 5000);
        const markers = markersIn(text, decorator.start, MARKS);
        // The words of a table are data, but for the marks on its rows.
        return /^@[\w.]*parametrize/.test(text)
          ? markers.filter(({ kind }) => text.includes(`mark.${kind}`)).map((marker) => ({ ...marker, onRow: true }))
          : markers;
      }),
    });
  }
  return found;
}

export const python: Dialect = {
  blocks,
  assertion: /(?<!def )\b_?assert(?:\b|\w+(?=\())|\bpytest\.(?:raises|warns|fail|deprecated_call)\b|\bself\.fail\b/g,
  statements: [
    ['skip', /\bpytest\.(?:skip|importorskip)\(|\bself\.skipTest\(|\braise (?:unittest\.)?SkipTest\b/g],
    ['xfail', /\bpytest\.xfail\(/g],
    ['exit', /\breturn(?=(?: None| True)? *(?:\r?\n|$))|\b(?:sys\.exit|os\._exit)\(0?\)/g],
  ],
  table: /\bparametrize\(\s*(?:"_*"|[([][^()[\]]{0,300}[)\]]),\s*[[(]/g,
  muted: (source) => [
    ...silentTryBlocks(source, /^except\s*:|\b(?:AssertionError|Exception|BaseException)\b/, /^except\b/),
    ...blocksUnder(source, /\bsuppress\([\w, ]{0,80}\b(?:AssertionError|Exception|BaseException)\b|\bif (?:False|0):/g),
  ],
};
