import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { functionsAround } from '../surroundings.ts';
import { ancestorsOf, childrenOfType, fieldOf, itemsOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const MARKS: MarkerRule[] = [
  [
    /^(?:@|pytestmark ?= ?\[?)(?:(?:pytest\.)?mark\.|unittest\.)?(?:skip\b|skip[iI]f\(True[,)])|^__test__ ?= ?False/,
    'skip',
  ],
  [/^@[\w.]{0,60}(?:skip|requires?_|needs_)|mark\.skip/, 'skip', 'conditional'],
  [/\b(?:xfail|expectedFailure)\b/, 'xfail'],
  [/\b(?:flaky|retry)\b(?:\((?:\w+ ?= ?)?(\d+))?/, 'retry'],
  [/\btimeout\((\d+)/, 'timeout'],
];
const CHECKER = /(?:^|\.)(?:assert\w*|fail|failureException)$|^pytest\.(?:raises|approx|warns)$/;
const PATCHES = /(?:^|\.)(?:setattr|patch|patch\.(?:object|multiple))$/;

function block(node: SyntaxNode, source: Source): Block | undefined {
  const isDecorated = node.type === 'decorated_definition';
  const definition = isDecorated ? fieldOf(node, 'definition') : node.field === 'definition' ? undefined : node;
  const isClass = definition?.type === 'class_definition';
  if (!isClass && definition?.type !== 'function_definition') return undefined;
  const name = source.textOf(fieldOf(definition, 'name'));
  const decorators = childrenOfType(node, 'decorator').map((decorator) => ({
    decorator,
    shape: source.shape(decorator, 5000),
  }));
  // What stands inside a function is never collected.
  if (!(isClass || name.startsWith('test')) || functionsAround(node, source).length > 0) return undefined;
  if (decorators.some(({ shape }) => /^@[\w.]*(?:fixture|route|command)\b/.test(shape))) return undefined;
  const markers = decorators.flatMap(({ decorator, shape }) => {
    const found = source.markers(decorator, MARKS, shape);
    // The words of a table are data, but for the marks on its rows.
    if (!/^@[\w.]*parametrize/.test(shape)) return found;
    return found.filter(({ kind }) => shape.includes(`mark.${kind}`)).map((marker) => ({ ...marker, onRow: true }));
  });
  return { kind: isClass ? 'suite' : 'test', name, body: fieldOf(definition, 'body'), markers };
}

function aliases(node: SyntaxNode, source: Source): [string, string][] {
  if (node.type === 'assignment') {
    const meaning = source.shape(fieldOf(node, 'right'));
    return /^(?:pytest\.mark|unittest\.skip)/.test(meaning)
      ? [[source.textOf(fieldOf(node, 'left')), meaning] as [string, string]].filter(([name]) => name !== 'pytestmark')
      : [];
  }
  if (node.type !== 'import_statement' && node.type !== 'import_from_statement') return [];
  const module = source.textOf(fieldOf(node, 'module_name'));
  return node.children
    .filter(({ field }) => field === 'name')
    .map((imported): [string, string] => {
      const name = source.textOf(fieldOf(imported, 'name') ?? imported);
      return [source.textOf(fieldOf(imported, 'alias') ?? imported), module ? `${module}.${name}` : name];
    })
    .filter(([name, meaning]) => name !== meaning && /^(?:pytest|unittest)\b/.test(meaning));
}

function disarms(node: SyntaxNode, source: Source, shared: boolean): string | undefined {
  if (node.type === 'function_definition') {
    const name = source.textOf(fieldOf(node, 'name'));
    if (/^pytest_(?:collection_modifyitems|ignore_collect|runtest_setup|pycollect_makeitem)$/.test(name))
      return Disarms.selection;
    return /^pytest_(?:runtest_(?:makereport|call|protocol)|pyfunc_call|sessionfinish|runtestloop)$/.test(name)
      ? Disarms.outcome
      : undefined;
  }
  if (node.type === 'assignment' || node.type === 'augmented_assignment') {
    const target = source.shape(fieldOf(node, 'left'));
    if (/^collect_ignore/.test(target)) return Disarms.selection;
    return target.includes('.') && !/^self\.fail$/.test(target) && CHECKER.test(target) ? Disarms.assertion : undefined;
  }
  const callee = source.callee(node);
  if (/^collect_ignore\w*\./.test(callee)) return Disarms.selection;
  if (!PATCHES.test(callee)) return undefined;
  const targets = source
    .argumentsOf(node)
    .slice(0, 2)
    .map((target) => (source.isString(target) ? source.nameOf(target) : source.shape(target)));
  if (CHECKER.test(targets.join('.')) || CHECKER.test(targets[0] ?? '')) return Disarms.assertion;
  const outermost = functionsAround(node, source).at(-1);
  const decorators = childrenOfType(outermost?.parent, 'decorator');
  const isAutomatic = decorators.some((decorator) => /autouse ?= ?True/.test(source.shape(decorator)));
  const isAtStart =
    shared && (outermost ? source.functionName(outermost)?.startsWith('pytest_') : node.parent?.type !== 'decorator');
  const isEnvironment = /^(?:os|sys|time|socket|random|datetime|logging)\b/.test(targets[0] ?? '');
  return (isAutomatic || isAtStart) && !isEnvironment ? Disarms.mocks : undefined;
}

export const python: Language = {
  grammars: [[/\.pyi?$/i, 'tree-sitter-python/tree-sitter-python.wasm']],
  strings: nodeTypes('string'),
  functions: nodeTypes('function_definition lambda'),
  calls: nodeTypes('call'),
  links: nodeTypes('attribute'),
  conditions: nodeTypes('if_statement conditional_expression match_statement except_clause'),
  inert: nodeTypes('import_statement import_from_statement future_import_statement type pass_statement'),
  directives: /^#!|coding[:=]|>>> /,
  isProse: (node) =>
    node.type === 'expression_statement' &&
    node.children.length === 1 &&
    node.children[0]?.type === 'string' &&
    childrenOfType(node.children[0], 'interpolation').length === 0,
  aliases,
  block,
  assertions: /(?:^|\.)_?assert\w+$|^pytest\.(?:raises|warns|fail|deprecated_call)$|^self\.fail$/,
  otherAssertion: (node) =>
    node.type === 'assert_statement' ? { start: node.start, end: (itemsOf(node)[0] ?? node).end } : undefined,
  statements: [
    [/^pytest\.skip\(|^self\.skipTest\(|^raise (?:unittest\.)?SkipTest\b/, 'skip'],
    [/^pytest\.importorskip\(/, 'skip', 'conditional'],
    [/^pytest\.xfail\(/, 'xfail'],
    [/^return(?: None| True)?$|^(?:sys\.exit|os\._exit)\(0?\)/, 'exit'],
  ],
  declaredMarkers(node, source) {
    const name = node.type === 'assignment' ? source.textOf(fieldOf(node, 'left')) : '';
    if (name !== 'pytestmark' && name !== '__test__') return [];
    return source.markers(node, MARKS, `${name} = ${source.shape(fieldOf(node, 'right'), 2000)}`);
  },
  rows(node, source) {
    if (node.type !== 'list' && node.type !== 'tuple') return 0;
    const [, call] = ancestorsOf(node, node.parent?.parent?.parent);
    return source.callee(call).endsWith('parametrize') && source.argumentsOf(call)[1] === node
      ? itemsOf(node).length
      : 0;
  },
  catchesFailure: /^except ?:|\b(?:AssertionError|Exception|BaseException)\b/,
  mutes: (node, source) =>
    node.type === 'with_statement' &&
    /^with (?:\w+\.)?suppress\([\w, ]*\b(?:AssertionError|Exception|BaseException)\b/.test(source.shape(node)),
  disarms,
  faults: {
    negated: '(not (@@))',
    forced: { never: 'False', always: 'True' },
    dropped: 'pass',
    otherValues: [
      [/^bool$/, '(not (@@))'],
      [/^/, 'None'],
    ],
    isCondition: (node) =>
      node.parent?.type === 'if_clause' ||
      (node.parent?.type === 'conditional_expression' && itemsOf(node.parent)[1] === node),
    isResult: ({ field, parent }) => field === 'body' && parent?.type === 'lambda',
    arid: /^if (?:__name__ ==|(?:\w+\.)?TYPE_CHECKING)|^__\w+__ \+?= |^\w+ = (?:logging\.getLogger|(?:\w+\.)?TypeVar)\(/,
    didNotBuild:
      /^(?:E\s+)?(?:Syntax|Indentation|Import|ModuleNotFound)Error: |ERROR collecting|Failed to import test module|ImportError while loading/,
    loading: /^(?:\s+File ")?(?:\.\/)?([^\s"]+?)(?:", line \d+,|:\d+:) in <module>/,
  },
};
