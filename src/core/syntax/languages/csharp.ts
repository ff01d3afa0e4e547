import type { Block, Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { childrenOfType, fieldOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const TEST_ATTRIBUTE =
  /^(?:[\w.]*\.)?(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)(?:Attribute)?\b/;
const ROW = /^(?:InlineData|TestCase|DataRow)\(/;
const ATTRIBUTES: MarkerRule[] = [
  [/\bSkip(?:When|Unless) ?=|^(?:Platform|Skip\w+|Conditional\w+)\b/, 'skip', 'conditional'],
  [/^(?:[\w.]*\.)?(?:Ignore|Explicit|Skip)(?:Attribute)?\b|\b(?:Skip|Ignore) ?= ?"_"|\bExplicit ?= ?true/, 'skip'],
  [/\b(?:Skip|Ignore) ?=(?! ?null)/, 'skip', 'conditional'],
  [/^Retry\w*(?:\((\d+))?/, 'retry'],
  [/\bTimeout(?:\(| ?= ?)(\d[\d_]*)/, 'timeout'],
];

function block(node: SyntaxNode, source: Source): Block | undefined {
  const isClass = node.type === 'class_declaration';
  if (!isClass && node.type !== 'method_declaration') return undefined;
  const attributes = childrenOfType(node, 'attribute_list').flatMap((list) => childrenOfType(list, 'attribute'));
  if (!isClass && !attributes.some((attribute) => TEST_ATTRIBUTE.test(source.shape(attribute)))) return undefined;
  const markers = attributes.flatMap((attribute) => {
    const found = source.markers(attribute, ATTRIBUTES);
    return ROW.test(source.shape(attribute))
      ? found.map((marker) => ({ ...marker, conditional: true, onRow: true }))
      : found;
  });
  return {
    kind: isClass ? 'suite' : 'test',
    name: source.textOf(fieldOf(node, 'name')),
    body: fieldOf(node, 'body'),
    markers,
  };
}

export const csharp: Language = {
  grammars: [[/\.cs$/i, 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm']],
  strings: nodeTypes(
    'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal',
  ),
  functions: nodeTypes(
    'method_declaration constructor_declaration local_function_statement lambda_expression anonymous_method_expression',
  ),
  calls: nodeTypes('invocation_expression'),
  links: nodeTypes('member_access_expression'),
  conditions: nodeTypes('if_statement switch_section conditional_expression catch_clause preproc_if'),
  inert: nodeTypes(
    'using_directive file_scoped_namespace_declaration delegate_declaration preproc_region preproc_endregion',
  ),
  aliases(node, source) {
    const [, alias, name] =
      (node.type === 'using_directive' && /(\w+) ?= ?[\w.]*\b(\w*Assert);$/.exec(source.shape(node))) || [];
    return name && alias ? [[alias, name]] : [];
  },
  block,
  assertions:
    /(?:^|\.)(?:\w*Assert\.(?!Ignore$|Skip|Inconclusive$|Pass$)\w+|Assert\w+|Should\w*|Verify\w*|Received|DidNotReceive)$/,
  statements: [
    [/^Assert\.(?:Ignore|Skip|Inconclusive)\(/, 'skip'],
    [/^(?:Assert\.Skip(?:When|Unless)|Skip\.If\w*|Assume\.That)\(/, 'skip', 'conditional'],
    [/^return ?;$|^Assert\.Pass\(|^Environment\.Exit\(0\)/, 'exit'],
  ],
  rows: (node, source) => Number(node.type === 'attribute' && ROW.test(source.shape(node, 20))),
  catchesFailure: /^catch$|\b(?:Exception|\w*Assert\w*Exception|XunitException)\b/,
  faults: {
    negated: '!(@@)',
    dropped: '{}',
    otherValues: [
      [/^bool$/, '!(@@)'],
      [/^(?:u?int|u?long|float|double|decimal)$/, '(@@) + 1'],
      [/^string$/, '"XX" + (@@)'],
      [/^(?!void$)./, 'default!'],
    ],
    isResult: ({ parent }) => parent?.type === 'arrow_expression_clause',
    didNotBuild: /\berror [A-Z]+\d+: |Build FAILED|TypeInitializationException/,
    compiled: true,
  },
};
