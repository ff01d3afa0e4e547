import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { fieldOf, isComment, itemsOf, nodeTypes, type SyntaxNode, siblingsBefore } from '../tree.ts';

const TEST_ATTRIBUTE = /^#\[(?:\w+::){0,3}(?:\w*test|test_case|quickcheck)\b/;
const ASSERTION = /^(?:\w+::)*(?:prop_)?assert\w*!?$|\.assert\w*$/;
const ATTRIBUTES: MarkerRule[] = [
  [/^#!?\[(?:ignore\b|cfg\((?:any\(\)|false)\))/, 'skip'],
  [/^#!?\[(?:cfg_attr\(.*\bignore\b|cfg\((?!test\)))/, 'skip', 'conditional'],
  [/^#\[should_panic\b/, 'xfail'],
  [/^#\[(?:\w+::)?(?:retry|flaky_test)\b/, 'retry'],
  [/^#\[(?:\w+::)?timeout\((\d[\d_]*)/, 'timeout'],
];

function block(node: SyntaxNode, source: Source): Block | undefined {
  const isModule = node.type === 'mod_item';
  if (!isModule && node.type !== 'function_item') return undefined;
  const before = siblingsBefore(node).filter((sibling) => !isComment(sibling));
  const other = before.findIndex(({ type }) => type !== 'attribute_item');
  const attributes = other < 0 ? before : before.slice(0, other);
  const name = source.textOf(fieldOf(node, 'name'));
  const marksTests = isModule ? /^#\[cfg\((?!not\().*\btest\b/ : TEST_ATTRIBUTE;
  if (!(isModule && /^tests?$/.test(name)) && !attributes.some((attribute) => marksTests.test(source.shape(attribute))))
    return undefined;
  const markers = attributes.flatMap((attribute) => source.markers(attribute, ATTRIBUTES));
  return { kind: isModule ? 'suite' : 'test', name, body: fieldOf(node, 'body'), markers };
}

export const rust: Language = {
  grammars: [[/\.rs$/i, 'tree-sitter-rust/tree-sitter-rust.wasm']],
  strings: nodeTypes('string_literal raw_string_literal char_literal'),
  functions: nodeTypes('function_item closure_expression macro_definition'),
  calls: nodeTypes('call_expression macro_invocation'),
  links: nodeTypes('field_expression'),
  conditions: nodeTypes('if_expression match_arm'),
  inert: nodeTypes(
    'use_declaration extern_crate_declaration struct_item enum_item type_item function_signature_item attribute_item inner_attribute_item',
  ),
  inlineTests: /test|quickcheck/,
  block,
  assertions: ASSERTION,
  // Inside a macro there are only tokens: a name, `!` and a bracket.
  otherAssertion(node, source) {
    if (node.type !== 'token_tree' || !node.parent?.type.startsWith('token_')) return undefined;
    const [bang, name] = siblingsBefore(node, 2);
    return name && bang?.type === '!' && ASSERTION.test(source.textOf(name))
      ? { start: name.start, end: node.end }
      : undefined;
  },
  statements: [[/^return(?: Ok\(\(\)\))?$|^(?:std::)?process::exit\(0\)/, 'exit']],
  declaredMarkers(node, source) {
    if (node.type === 'inner_attribute_item') return source.markers(node, ATTRIBUTES);
    // A macro may declare any number of tests.
    const isInMacro =
      node.type === 'token_tree' &&
      node.parent?.type.startsWith('token_') &&
      /^\[ignore\b/.test(source.shape(node, 10));
    return isInMacro ? source.markers(node, [[/ignore/, 'skip', 'conditional']]) : [];
  },
  rows: (node, source) =>
    Number(node.type === 'attribute_item' && /^#\[(?:case|test_case)\b/.test(source.shape(node, 20))),
  mutes: (node, source) =>
    node.type === 'let_declaration' && /^let _ = (?:\w+::){0,2}catch_unwind\(/.test(source.shape(node)),
  disarms: (node, source) =>
    node.type === 'macro_definition' && /^assert(?:_eq|_ne)?$/.test(source.functionName(node) ?? '')
      ? Disarms.assertion
      : undefined,
  faults: {
    negated: '!(@@)',
    // A project may deny the warning about a name that is no longer used.
    dropped: 'if false { @@ }',
    otherValues: [
      [/^bool$/, '!(@@)'],
      [/^[ui](?:\d+|size)$/, '(@@) + 1'],
      [/^f\d+$/, '(@@) + 1.0'],
      [/^Option</, 'None'],
      [/^(?:String$|&(?:'\w+ )?str$|Vec<|\w+(?:Map|Set)<)/, 'Default::default()'],
    ],
    isResult: (node) =>
      node.parent?.parent?.type === 'function_item' &&
      node.parent.field === 'body' &&
      itemsOf(node.parent).at(-1) === node &&
      !/_(?:statement|declaration|item)$/.test(node.type),
    didNotBuild: /^error(?:\[E\d+\]|: could not compile|: aborting due to)/,
    compiled: true,
  },
};
