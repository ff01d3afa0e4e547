import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { functionsAround, takerOf } from '../surroundings.ts';
import { fieldOf, itemsOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const DECLARES =
  /^(?:RSpec\.)?([xf]?(?:it|specify|example|scenario|describe|context|feature)|test|its|should|shared_examples(?:_for)?|skip|pending)$/;
const METADATA: MarkerRule[] = [
  [/\b(?:if|unless):|:(?:if|unless) ?=>/, 'skip', 'conditional'],
  [/^x|^skip\b|, (?::skip\b(?! ?=>)|skip: ?(?:true|"_")(?:,|$))/, 'skip'],
  [/\bskip: ?(?!false)\S|:skip ?=>/, 'skip', 'conditional'],
  [/^f(?!eature)|, (?::focus\b(?! ?=> ?false)|focus: ?true)/, 'only'],
  [/^pending\b|, (?::pending\b|pending:)/, 'xfail'],
  [/\bretry: ?(\d+)/, 'retry'],
];

function block(node: SyntaxNode, source: Source): Block | undefined {
  if (node.type === 'class' || node.type === 'method') {
    const name = source.textOf(fieldOf(node, 'name'));
    if (node.type === 'method' ? !name.startsWith('test_') : functionsAround(node, source).length > 0) return undefined;
    return { kind: node.type === 'class' ? 'suite' : 'test', name, body: fieldOf(node, 'body'), markers: [] };
  }
  const body = node.type === 'call' ? fieldOf(node, 'block') : undefined;
  const word = body && DECLARES.exec(source.callee(node))?.[1];
  if (!word) return undefined;
  const parts = source.argumentsOf(node);
  const markers = source.markers(node, METADATA, [word, ...parts.map((part) => source.shape(part))].join(', '));
  return {
    kind: /describe|context|feature|shared/.test(word) ? 'suite' : 'test',
    name: source.nameOf(parts[0]),
    body,
    markers,
  };
}

function disarms(node: SyntaxNode, source: Source, shared: boolean): string | undefined {
  const callee = source.callee(node);
  if (!callee) return undefined;
  if (/\.(?:filter_run_excluding|filter_run_including|exclude_pattern)$/.test(callee)) return Disarms.selection;
  const isBuiltIn = /^:(?:eq|eql|equal|be|include|match|raise_error|assert(?:_equal)?)$/.test(
    source.shape(source.argumentsOf(node)[0]),
  );
  if (isBuiltIn && /(?:Matchers\.define|matcher|define_method|alias_method)$/.test(callee)) return Disarms.assertion;
  const isStub = shared && /^allow(?:_any_instance_of)?\(\)\.to$|\.(?:stubs?|any_instance)$/.test(callee);
  return isStub &&
    functionsAround(node, source).some((outer) => /^\w+\.(?:before|around)$/.test(takerOf(outer, source)))
    ? Disarms.mocks
    : undefined;
}

export const ruby: Language = {
  grammars: [[/\.(?:rb|rake)$/i, 'tree-sitter-ruby/tree-sitter-ruby.wasm']],
  strings: nodeTypes('string heredoc_body regex subshell string_array symbol_array delimited_symbol'),
  functions: nodeTypes('method singleton_method block do_block'),
  calls: nodeTypes('call'),
  links: nodeTypes('element_reference'),
  conditions: nodeTypes('if unless if_modifier unless_modifier case conditional rescue'),
  inert: nodeTypes('uninterpreted'),
  directives: /^#!|frozen_string_literal:|coding:/,
  block,
  assertions:
    /^(?:(?:assert|refute)\w*|flunk|expect|is_expected\.\w+|should(?:_not)?)$|\.(?:should(?:_not)?|must_\w+|wont_\w+|must|wont|assert_\w+)$/,
  statements: [
    [/^(?:skip|omit)(?:$|\(| "_")/, 'skip'],
    [/^pending(?:$|\(| "_")/, 'xfail'],
    [/^(?:return|next)$/, 'exit'],
  ],
  catchesFailure: /^rescue(?: =>.*)?$|\b(?:Exception|Assertion|ExpectationNotMetError)\b/,
  disarms,
  faults: {
    negated: '!(@@)',
    dropped: 'nil',
    otherValues: [[/^/, 'nil']],
    isStatement: ({ field, parent }) =>
      /^(?:body_statement|block_body|then|else|do|begin|ensure)$/.test(parent?.type ?? '')
        ? !/^(?:class|module|singleton_class)$/.test(parent?.parent?.type ?? '')
        : field === 'body' && /_modifier$/.test(parent?.type ?? ''),
    isResult: (node) =>
      /^(?:singleton_)?method$/.test(node.parent?.parent?.type ?? '') &&
      node.parent?.type === 'body_statement' &&
      itemsOf(node.parent).at(-1) === node &&
      !/^(?:return|rescue|ensure|else|heredoc_body|if|unless|case|while|begin)|assignment/.test(node.type),
    arid: /^(?:require(?:_relative)?|autoload) /,
    didNotBuild: /syntax errors?(?:,| found)|\((?:Syntax|Load)Error\)|An error occurred while loading/,
    loading: /(?:^|\s)(?:\.\/)?([^\s:]+):\d+:in [`']<(?:top \(required\)|class:|module:)/,
  },
};
