import type { Block, Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { childrenOfType, findAll, itemsOf, nodeTypes, type SyntaxNode, siblingsBefore } from '../tree.ts';
import { JUNIT_ANNOTATIONS, java, junitBlock } from './java.ts';

const KOTEST: MarkerRule[] = [
  [/^x|\benabled ?= ?false|^!/, 'skip'],
  [/\benabled\w* ?=(?! ?true)/, 'skip', 'conditional'],
  [/^f:/, 'only'],
];

function annotationsOf(declaration: SyntaxNode): SyntaxNode[] {
  const own = childrenOfType(childrenOfType(declaration, 'modifiers')[0], 'annotation');
  // At the top of a file, the grammar can take `@Disabled("why")` for an expression of its own.
  const [before] = siblingsBefore(declaration, 1);
  return before?.type === 'annotated_expression'
    ? [...findAll(before, ({ type }) => type === 'annotation'), ...own]
    : own;
}

/** The grammar can also take a whole annotated class for an expression, which ends in a lambda. */
function misreadClass(node: SyntaxNode, source: Source): Block | undefined {
  let body: SyntaxNode | undefined = node;
  while (body && body.type !== 'lambda_literal') body = body.children.at(-1);
  if (!body || node.parent?.type === 'annotated_expression') return undefined;
  const { start } = body;
  const [, name] = /\bclass (\w+)/.exec(source.shape({ start: node.start, end: start }, 2000)) ?? [];
  const annotations = findAll(node, (inner) => inner.type === 'annotation' && inner.start < start);
  const markers = annotations.flatMap((annotation) => source.markers(annotation, JUNIT_ANNOTATIONS));
  return name === undefined ? undefined : { kind: 'suite', name, body, markers };
}

/** Kotest and Spek: `test("adds") { … }`, or `"adds" { … }`. */
function specBlock(node: SyntaxNode, source: Source): Block | undefined {
  const lambda = childrenOfType(childrenOfType(node, 'annotated_lambda')[0], 'lambda_literal')[0];
  const head = lambda ? source.shape({ start: node.start, end: lambda.start }) : '';
  const match =
    /^(?:x?(test|it|should|[tT]hen|describe|context|[gG]iven|feature|scenario)\("_"\)|"_")(?:\.config\(.*\))?$/.exec(
      head,
    );
  if (!match) return undefined;
  const name = source.nameOf(source.leavesIn(node).find((leaf) => source.isString(leaf)));
  const prefix = /^(?:!|f:)/.exec(name)?.[0] ?? '';
  const kind = /describe|context|iven|feature/.test(match[1] ?? '') ? 'suite' : 'test';
  return {
    kind,
    name: name.slice(prefix.length),
    body: lambda,
    markers: source.markers(node, KOTEST, `${prefix}${head}`),
  };
}

export const kotlin: Language = {
  grammars: [[/\.kt$/i, '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm']],
  strings: nodeTypes('string_literal multiline_string_literal character_literal'),
  functions: nodeTypes('function_declaration anonymous_function lambda_literal'),
  calls: nodeTypes('call_expression'),
  links: nodeTypes('navigation_expression'),
  conditions: nodeTypes('if_expression when_entry catch_block'),
  inert: nodeTypes('package_header import type_alias'),
  aliases(node, source) {
    const [, name, alias] = (node.type === 'import' && /(\w+) as (\w+)$/.exec(source.shape(node))) || [];
    return name && alias ? [[alias, name]] : [];
  },
  block(node, source) {
    if (node.type === 'call_expression') return specBlock(node, source);
    if (node.type === 'annotated_expression') return misreadClass(node, source);
    if (node.type !== 'class_declaration' && node.type !== 'function_declaration') return undefined;
    return junitBlock(
      node,
      childrenOfType(node, 'class_body', 'function_body')[0] ?? node,
      annotationsOf(node),
      source,
    );
  },
  assertions: /(?:^|\.)(?:assert\w*|(?:co)?[vV]erify\w*|expectThat|fail|should[A-Z]\w*)$/,
  otherAssertion: (node, source) =>
    node.type === 'infix_expression' && /^should/.test(source.textOf(itemsOf(node)[1])) ? node : undefined,
  statements: [...java.statements, [/^return@\w+$/, 'exit']],
  catchesFailure: java.catchesFailure,
  mutes: (node, source) => source.callee(node) === 'runCatching' && node.parent?.type === 'block',
  disarms: java.disarms,
  faults: {
    negated: '!(@@)',
    dropped: 'Unit',
    otherValues: [
      [/^Boolean$/, '!(@@)'],
      [/^(?:Int|Long|Float|Double)$/, '(@@) + 1'],
      [/^String$/, '"XX" + (@@)'],
      [/^List<.*>$/, 'emptyList()'],
      [/\?$/, 'null'],
    ],
    resultTypes: (definition) =>
      childrenOfType(definition, 'user_type', 'nullable_type').filter(({ start }) =>
        childrenOfType(definition, 'function_value_parameters').some(({ end }) => end <= start),
      ),
    isStatement: ({ parent }) => parent?.type === 'block',
    isResult: ({ type, parent }) => parent?.type === 'function_body' && type !== 'block',
    didNotBuild: /^e: |\.kt:\d+:\d+: error: |COMPILATION ERROR|Compilation (?:error|fail)|ExceptionInInitializerError/,
    compiled: true,
  },
};
