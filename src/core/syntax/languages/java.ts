import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { functionsAround } from '../surroundings.ts';
import { ancestorsOf, childrenOfType, fieldOf, itemsOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const TEST_ANNOTATION =
  /^@(?:[\w.]*\.)?(?:Test|ParameterizedTest|RepeatedTest|RetryingTest|TestTemplate|TestFactory|Theory|Property)\b/;
export const JUNIT_ANNOTATIONS: MarkerRule[] = [
  [/^@(?:[\w.]*\.)?(?:Disabled|Ignored?)\b(?!\.)|^@Test\b.*\benabled ?= ?false/, 'skip'],
  [/^@(?:[\w.]*\.)?(?:Disabled|Enabled)[A-Z]/, 'skip', 'conditional'],
  [/^@(?:ExpectedToFail|Test\b.*\bexpected(?:Exceptions)? ?= ?(?:AssertionError|Throwable)\b)/, 'xfail'],
  [/^@(?:Retry\w*|RepeatedIfExceptionsTest|Flaky\w*)(?:\((\d+))?|\bretryAnalyzer\b/, 'retry'],
  [/(?:^@Timeout\((?:value ?=)?|\btime[oO]ut ?=) ?(\d[\d_]*)/, 'timeout'],
];

/** A class or method as JUnit and TestNG see it, in any language of the JVM. */
export function junitBlock(
  node: SyntaxNode,
  body: SyntaxNode | undefined,
  annotations: SyntaxNode[],
  source: Source,
): Block | undefined {
  const name = source.nameOf(fieldOf(node, 'name'));
  const isClass = node.type === 'class_declaration';
  const isJUnit3 = (): boolean =>
    name.startsWith('test') &&
    /(?:extends|:) \w*TestCase\b/.test(
      source.shape(ancestorsOf(node).find(({ type }) => type === 'class_declaration')),
    );
  if (isClass && functionsAround(node, source).length > 0) return undefined;
  // A project's own annotation for tests is usually named like one.
  const isMarked = annotations
    .map((annotation) => source.shape(annotation))
    .some((shape) => TEST_ANNOTATION.test(shape) || /^@(?!Before|After)\w+Test\b/.test(shape));
  if (!isClass && !isMarked && !isJUnit3()) return undefined;
  const markers = annotations.flatMap((annotation) => source.markers(annotation, JUNIT_ANNOTATIONS));
  return { kind: isClass ? 'suite' : 'test', name, body, markers };
}

export const java: Language = {
  grammars: [[/\.java$/i, 'tree-sitter-java/tree-sitter-java.wasm']],
  strings: nodeTypes('string_literal character_literal'),
  functions: nodeTypes('method_declaration constructor_declaration lambda_expression'),
  calls: nodeTypes('method_invocation'),
  links: nodeTypes('field_access'),
  conditions: nodeTypes('if_statement switch_expression ternary_expression catch_clause'),
  inert: nodeTypes('package_declaration import_declaration module_declaration'),
  block(node, source) {
    if (node.type !== 'class_declaration' && node.type !== 'method_declaration') return undefined;
    const annotations = childrenOfType(childrenOfType(node, 'modifiers')[0], 'annotation', 'marker_annotation');
    return junitBlock(node, fieldOf(node, 'body'), annotations, source);
  },
  assertions: /(?:^|\.)(?:assert\w*|verify\w*|expect\.that|andExpect|fail)$/,
  otherAssertion: (node) =>
    node.type === 'assert_statement' ? { start: node.start, end: (itemsOf(node)[0] ?? node).end } : undefined,
  statements: [
    [
      /^(?:\w+\.)?assume(?:True\(false|False\(true)[,)]|^Assumptions\.abort\(|^throw (?:new )?(?:Skip|TestAborted)Exception\(/,
      'skip',
    ],
    [/^(?:\w+\.)?assume(?:True|False|That|NotNull)\(/, 'skip', 'conditional'],
    [/^return ?;?$|^System\.exit\(0\)/, 'exit'],
  ],
  rows(node, source) {
    if (node.type !== 'element_value_array_initializer') return 0;
    const annotation = ancestorsOf(node).find(({ type }) => type === 'annotation');
    return /^@(?:CsvSource|ValueSource)\b/.test(source.shape(annotation)) ? itemsOf(node).length : 0;
  },
  catchesFailure: /\b(?:Throwable|Error|Exception|Assertion\w*Error)\b/,
  disarms(node, source) {
    const name = source.language.functions.has(node.type) ? source.functionName(node) : undefined;
    if (name === 'evaluateExecutionCondition') return Disarms.selection;
    return name === 'handleTestExecutionException' || name === 'interceptTestMethod' ? Disarms.outcome : undefined;
  },
  faults: {
    negated: '!(@@)',
    dropped: '{}',
    otherValues: [
      [/^[bB]oolean$/, '!(@@)'],
      [/^(?:int|long|float|double|Integer|Long|Float|Double)$/, '(@@) + 1'],
      [/^String$/, '"XX" + (@@)'],
      [/^[A-Z]|\]$/, 'null'],
    ],
    didNotBuild: /\.java:\d+: error: |COMPILATION ERROR|Compilation fail|ExceptionInInitializerError/,
    compiled: true,
  },
};
