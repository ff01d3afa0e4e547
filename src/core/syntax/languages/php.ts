import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { functionsAround } from '../surroundings.ts';
import {
  ancestorsOf,
  fieldOf,
  findAll,
  isComment,
  itemsOf,
  nodeTypes,
  type SyntaxNode,
  siblingsBefore,
} from '../tree.ts';

const REQUIREMENTS: MarkerRule[] = [[/^Requires|^@requires/, 'skip', 'conditional']];
const PEST: MarkerRule[] = [
  [/->(?:skip\((?:"_"|true)?\)|todo\()/, 'skip'],
  [/->(?:skip|onlyOn)\w*\(/, 'skip', 'conditional'],
  [/->only\(/, 'only'],
  [/->fails\(/, 'xfail'],
];

function phpUnitBlock(node: SyntaxNode, source: Source): Block | undefined {
  const name = source.textOf(fieldOf(node, 'name'));
  const list = fieldOf(node, 'attributes');
  const attributes = list ? findAll(list, ({ type }) => type === 'attribute') : [];
  const docblock = source.textOf(siblingsBefore(node, 1).find(isComment));
  const isClass = node.type === 'class_declaration';
  const isPublic = !node.children.some(
    (child) => child.type === 'visibility_modifier' && source.textOf(child) !== 'public',
  );
  const isMarked =
    /@test\b/.test(docblock) || attributes.some((attribute) => /(?:^|\\)Test$/.test(source.shape(attribute)));
  if (!isClass && !(isPublic && (name.startsWith('test') || isMarked))) return undefined;
  if (functionsAround(node, source).length > 0) return undefined;
  const markers = [
    ...attributes.flatMap((attribute) => source.markers(attribute, REQUIREMENTS)),
    ...(docblock.match(/@requires .*/g) ?? []).flatMap((line) => source.markers(node, REQUIREMENTS, line)),
  ];
  return { kind: isClass ? 'suite' : 'test', name, body: fieldOf(node, 'body'), markers };
}

function pestBlock(node: SyntaxNode, source: Source): Block | undefined {
  const callee = source.callee(node);
  if (!/^(?:it|test|describe)$/.test(callee)) return undefined;
  const [title, run] = source.argumentsOf(node).map((argument) => itemsOf(argument).at(-1));
  if (!source.isString(title)) return undefined;
  const chain = ancestorsOf(node).findLast(
    ({ type, start }) => type === 'member_call_expression' && start === node.start,
  );
  const markers = chain ? source.markers({ start: node.end, end: chain.end }, PEST) : [];
  return {
    kind: callee === 'describe' ? 'suite' : 'test',
    name: source.nameOf(title),
    body: fieldOf(run, 'body'),
    markers,
  };
}

export const php: Language = {
  grammars: [[/\.php$/i, 'tree-sitter-php/tree-sitter-php.wasm']],
  strings: nodeTypes('string encapsed_string heredoc nowdoc'),
  functions: nodeTypes('function_definition method_declaration anonymous_function arrow_function'),
  calls: nodeTypes(
    'function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression',
  ),
  links: nodeTypes('member_access_expression'),
  conditions: nodeTypes('if_statement switch_statement match_expression conditional_expression catch_clause'),
  inert: nodeTypes('php_tag namespace_use_declaration namespace_name declare_statement interface_declaration'),
  // Frameworks read annotations in a docblock, such as `@Route` and `@dataProvider`.
  directives: /@(?:[A-Z]|test\b|dataProvider|depends|requires|group|expected)/,
  block: (node, source) =>
    node.type === 'class_declaration' || node.type === 'method_declaration'
      ? phpUnitBlock(node, source)
      : pestBlock(node, source),
  assertions: /(?:^|->|::)(?:assert\w*|expect(?:s|Exception\w*|Output\w*)?|fail|should(?:Receive|HaveReceived))$/,
  statements: [
    [/^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/, 'skip'],
    [/^return ?;$|^exit\b/, 'exit'],
  ],
  rows(node, source) {
    const isTable = node.type === 'array_creation_expression' && node.parent?.type === 'return_statement';
    if (!isTable && node.type !== 'yield_expression') return 0;
    const [holder] = functionsAround(node, source);
    if (!holder || !/provide|data|cases/i.test(source.functionName(holder) ?? '')) return 0;
    return isTable ? itemsOf(node).length : 1;
  },
  catchesFailure: /\b(?:Throwable|Exception|AssertionFailedError|ExpectationFailedException)\b/,
  disarms: (node, source) =>
    node.type === 'method_declaration' &&
    /^(?:onNotSuccessfulTest|runTest|runBare)$/.test(source.functionName(node) ?? '')
      ? Disarms.outcome
      : undefined,
  faults: {
    negated: '!(@@)',
    dropped: '{}',
    otherValues: [
      [/^bool$/, '!(@@)'],
      [/^(?:int|float)$/, '(@@) + 1'],
      [/^string$/, "'XX' . (@@)"],
      [/^array$/, '[]'],
      // Where null is not allowed, PHP would catch it by itself.
      [/^$|^\?|\bnull\b|^mixed$/, 'null'],
    ],
    isResult: ({ field, parent }) => field === 'body' && parent?.type === 'arrow_function',
    didNotBuild: /Parse error|ParseError|Fatal error: +(?!Uncaught)|An error occurred inside PHPUnit/,
  },
};
