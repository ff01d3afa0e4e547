import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { branchesAround, functionsAround } from '../surroundings.ts';
import { fieldOf, findAll, itemsOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const GINKGO_PREFIXES: MarkerRule[] = [
  [/^[XP]/, 'skip'],
  [/^F/, 'only'],
];
const CONSTRAINTS: MarkerRule[] = [
  [/^\/\/go:build ignore$/, 'skip'],
  [/^\/\/go:build /, 'skip', 'conditional'],
];
const FAILS = /^(?:t|tb|b|tt)\.(?:Errorf?|Fatalf?|Fail|FailNow)$/;

function block(node: SyntaxNode, source: Source): Block | undefined {
  if (node.type === 'function_declaration' || node.type === 'method_declaration') {
    const name = source.textOf(fieldOf(node, 'name'));
    const isTest = /^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(name);
    return isTest ? { kind: 'test', name, body: fieldOf(node, 'body'), markers: [] } : undefined;
  }
  const callee = source.callee(node);
  if (!/^(?:(?:t|s|suite)\.Run|[XPF]?(?:It|Describe|Context|When))$/.test(callee)) return undefined;
  const [title, run] = source.argumentsOf(node);
  // A subtest with a computed name is the body of a loop over a table, and is read as part of its test.
  if (!source.isString(title) || run?.type !== 'func_literal') return undefined;
  const kind = /Run|It/.test(callee) ? 'test' : 'suite';
  return {
    kind,
    name: source.nameOf(title),
    body: fieldOf(run, 'body'),
    markers: source.markers(node, GINKGO_PREFIXES, callee),
  };
}

/** Since Go 1.15 a `TestMain` that returns keeps the result of `m.Run`. One that exits must pass it on. */
function dropsResult(main: SyntaxNode, source: Source): boolean {
  const calls = findAll(main, ({ type }) => type === 'call_expression');
  const parameter = source.tokens(fieldOf(main, 'parameters') ?? main)[0];
  const usesRunner = source.tokens(fieldOf(main, 'body') ?? main).includes(parameter ?? 'm');
  const run = calls.find((call) => source.callee(call) === `${parameter}.Run`);
  const isDiscarded =
    run?.parent?.type === 'expression_statement' || source.shape(run?.parent?.parent).startsWith('_ =');
  const exits = calls.some(
    (call) =>
      source.callee(call) === 'os.Exit' &&
      call.start > (run?.start ?? 0) &&
      !/^[1-9]/.test(source.shape(source.argumentsOf(call)[0])),
  );
  return !usesRunner || (isDiscarded && exits);
}

export const go: Language = {
  grammars: [[/\.go$/i, 'tree-sitter-go/tree-sitter-go.wasm']],
  strings: nodeTypes('interpreted_string_literal raw_string_literal rune_literal'),
  functions: nodeTypes('function_declaration method_declaration func_literal'),
  calls: nodeTypes('call_expression'),
  links: nodeTypes('selector_expression'),
  conditions: nodeTypes('if_statement expression_case default_case type_case communication_case'),
  inert: nodeTypes('package_clause import_declaration type_declaration'),
  directives: /^\/\/(?:go:|export | ?\+build| ?(?:Unordered o|O)utput:)|#(?:cgo|include)/,
  aliases(node, source) {
    const [name, path] = node.type === 'import_spec' ? [fieldOf(node, 'name'), fieldOf(node, 'path')] : [];
    const known = name && /testify\/(assert|require)$/.exec(source.nameOf(path))?.[1];
    return known ? [[source.textOf(name), known]] : [];
  },
  block,
  assertions:
    /^(?:(?:assert|require|is|qt)\.(?!New$)\w+|(?:\w+\.)?(?:(?:assert|require|check|expect)[A-Z]\w*|Expect)|(?:s|suite|c)\.(?:Require|Assert|Check|Equal|True|False|Nil|NotNil|NoError|Contains|Len))$/,
  // In `if got != want { t.Errorf(…) }` the condition is the assertion, and the call only its message.
  otherAssertion(node, source) {
    if (!FAILS.test(source.callee(node))) return undefined;
    const [branch] = branchesAround(node, source, functionsAround(node, source)[0]);
    const consequence = fieldOf(branch, 'consequence');
    return branch && consequence ? { start: branch.start, end: consequence.start + 1 } : fieldOf(node, 'function');
  },
  testHandle: /^(?:t|tb|b)$/,
  statements: [
    [/^(?:t|tb|\w+\.T\(\))\.Skip(?:f|Now)?\(|^Skip\("_"\)/, 'skip'],
    [/^return$|^os\.Exit\(0\)/, 'exit'],
  ],
  declaredMarkers: (node, source) =>
    node.type === 'comment' ? source.markers(node, CONSTRAINTS, source.textOf(node).trim()) : [],
  rows(node, source) {
    if (node.type !== 'composite_literal') return 0;
    const isTable =
      /^(?:\[(?:\.\.\.)?\]|map\[string\])struct\b/.test(source.shape(fieldOf(node, 'type'), 30)) ||
      /^(?:tests|\w*[cC]ases)$/.test(source.textOf(fieldOf(node.parent?.parent, 'left')));
    return isTable ? itemsOf(fieldOf(node, 'body')).length : 0;
  },
  disarms: (node, source) =>
    node.type === 'function_declaration' && source.functionName(node) === 'TestMain' && dropsResult(node, source)
      ? Disarms.outcome
      : undefined,
  faults: {
    negated: '!(@@)',
    // Go refuses a variable or an import that is no longer used.
    dropped: 'if false { @@ }',
    otherValues: [
      [/^bool$/, '!(@@)'],
      [/^(?:u?int\d*|float\d+|byte|rune|time\.Duration)$/, '(@@) + 1'],
      [/^string$/, '"XX" + @@'],
      [/^(?:error$|any$|interface|\*|\[\]|map\[)/, 'nil'],
    ],
    resultTypes(definition) {
      const result = fieldOf(definition, 'result');
      if (result?.type !== 'parameter_list') return result ? [result] : [];
      return itemsOf(result).flatMap((parameter) => fieldOf(parameter, 'type') ?? []);
    },
    isStatement: ({ parent }) => parent?.type === 'statement_list',
    arid: /^defer [\w.]+\.(?:Close|R?Unlock|Stop)\(\)|^defer cancel\(\)|^make\(/,
    didNotBuild: /\[(?:build|setup) failed\]|^\S+\.go:\d+:\d+: |^[\w./-]+\.init(?:\.\d+)?\(\)$/,
    compiled: true,
  },
};
