import type { Source } from '../../source/source.ts';
import { type Block, type Dialect, type MarkerRule, markersIn, nameIn } from './dialect.ts';
import { blocksUnder, silentTryBlocks } from './muted.ts';

const DECLARATION =
  /(?:def +(?<method>test_\w+)|class +(?<type>[\w:]+)|(?:RSpec\.)?(?<word>[xf]?(?:it|specify|example|scenario|describe|context|feature)|test|its|should|shared_examples(?:_for)?|skip|pending)\b(?:[ (]+(?<title>"_*"|:?[A-Za-z][\w:]*))?)/y;
const OPENS_BLOCK = /(?:\bdo|\{)(?: *\|[^|]*\|)?(?:$| )/;
const METADATA: MarkerRule[] = [
  [/\b(?:if|unless):|:(?:if|unless) *=>/, 'skip', 'conditional'],
  [/^(?:RSpec\.)?x|^skip\b|, *(?::skip\b(?! *=>)|skip: *(?:true|"_*") *(?:,|\)|$))/, 'skip'],
  [/\bskip: *(?!false)\S|:skip *=>/, 'skip', 'conditional'],
  [/^(?:RSpec\.)?f(?!eature)|, *(?::focus\b(?! *=> *false)|focus: *true)/, 'only'],
  [/^pending\b|, *(?::pending\b|pending:)/, 'xfail'],
  [/\bretry: *(\d+)/, 'retry'],
];

function blocks(source: Source): Block[] {
  return source.lines.flatMap((line): Block[] => {
    const match = source.matchAt(DECLARATION, line.start);
    if (!match) return [];
    const { method, type, word = '', title = '' } = match.groups ?? {};
    const header = source.peek(line, 1000);
    const opener = OPENS_BLOCK.exec(header);
    if (word && (!opener || /^\w+ *[=.]/.test(header.replace('RSpec.', '')))) return [];
    const titleEnd = line.start + match[0].length;
    const name =
      method ?? type ?? (title === 'do' ? '' : nameIn(source, { start: titleEnd - title.length, end: titleEnd }));
    return [
      {
        kind: type || /describe|context|feature|shared/.test(word) ? 'suite' : 'test',
        name,
        start: line.start,
        end: line.blockEnd,
        body: word && opener ? line.start + opener.index + opener[0].length : line.end,
        markers: word ? markersIn(header.slice(0, opener?.index), line.start, METADATA) : [],
      },
    ];
  });
}

export const ruby: Dialect = {
  blocks,
  assertion:
    /(?<!def |[\w:])(?:(?:assert|refute)\w*|flunk\b|is_expected\b|expect(?= ?[({]))|\.(?:should(?:_not)?|must_\w+|wont_\w+|must|wont)\b/g,
  statements: [
    ['skip', /(?<![\w.:@$|])(?:skip|omit)(?=\(| +(?:"|if\b|unless\b)| *\r?\n)/g],
    ['xfail', /(?<![\w.:@$|])pending(?=\(| +"| *\r?\n)/g],
    ['exit', /\b(?:return|next)(?= +(?:if|unless)\b| *\r?\n)/g],
  ],
  muted: (source) => [
    ...silentTryBlocks(source, /^rescue *(?:=>.*)?$|\b(?:Exception|Assertion|ExpectationNotMetError)\b/, /^rescue\b/),
    ...blocksUnder(source, /\bif false\b/g),
  ],
};
