import type { Marker } from '../../model/outline.ts';
import { type Block, Disarms, type Language } from '../language.ts';
import type { MarkerRule, Source } from '../source.ts';
import { holderOf } from '../surroundings.ts';
import { fieldOf, itemsOf, nodeTypes, type SyntaxNode } from '../tree.ts';

const FUNCTIONS = nodeTypes(
  'arrow_function function_expression function_declaration generator_function generator_function_declaration method_definition',
);
const DECLARES = /^(?:(?:t|tap|Deno|QUnit)\.)?([xf]?(?:it|describe)|x?(?:test|context|specify|suite))(?=$|\.)/;
const MAY_DECLARE = /(?:[iI]t|describe|[tT]est|context|specify|suite)(?:$|\.)/;
const MODIFIERS =
  /^(?:\.(?:skip|only|todo|fixme|ignore|fails?|failing|concurrent|sequential|serial|parallel|describe|(?:each|for|skipIf|runIf|if|extend)\(\)))*$/;
const ON_CALLEE: MarkerRule[] = [
  [/^x|\.(?:skip|todo|fixme|ignore)\b|\.skipIf\(true\)|\.runIf\(false\)/, 'skip'],
  [/\.(?:skipIf|runIf|if)\b/, 'skip', 'conditional'],
  [/^f|\.only\b/, 'only'],
  [/\.(?:fails?|failing)\b/, 'xfail'],
];
const IN_OPTIONS: MarkerRule[] = [
  [/^skip ?: ?(?:true|"_")$/, 'skip'],
  [/^(?:skip|ignore)\b(?! ?: ?false$)/, 'skip', 'conditional'],
  [/^only ?: ?true$/, 'only'],
  [/^(?:todo|fails|expectFailure)\b(?! ?: ?false$)/, 'xfail'],
  [/^retr(?:y|ies) ?: ?(?![0 ])(\d+)?/, 'retry'],
  [/^(?:timeout ?: ?)?(\d[\d_]*)$/, 'timeout'],
];
const CHAINED: MarkerRule[] = [
  [/^\.timeout\((\d[\d_]*)\)/, 'timeout'],
  [/^\.retries\((\d+)\)/, 'retry'],
];
const BUILT_IN_MATCHER =
  /^to(?:Be|(?:Strict)?Equal|Throw(?:Error)?|Contain(?:Equal)?|Match(?:Object|(?:Inline)?Snapshot)?|Have(?:Length|Property|BeenCalled\w*)|Be(?:Truthy|Falsy|Null|Defined|Undefined|CloseTo|InstanceOf|(?:Greater|Less)Than\w*))$/;
const CHECKER = /^(?:(?:globalThis|global|window|chai)\.)?(?:expect|assert|Assertion)(?:\.\w+)*$/;

function block(node: SyntaxNode, source: Source): Block | undefined {
  const callee = source.callee(node);
  if (!callee || !MAY_DECLARE.test(callee)) return undefined;
  const [title, ...rest] = source.argumentsOf(node);
  if (!title) return undefined;
  const run = rest.find(({ type }) => FUNCTIONS.has(type));
  const titled = source.isString(title);
  // A test function that another file made with `test.extend` is known only by its name.
  const declared = DECLARES.exec(callee) ?? (titled && run ? /^[a-z]\w*(Test|It)(?=$|\.)/.exec(callee) : null);
  const modifiers = callee.slice(declared?.[0].length);
  if (!declared || !MODIFIERS.test(modifiers)) return undefined;
  const word = declared[1] ?? '';
  // Neither `test.skip(onWindows, 'why')` nor a curve's `fit('linear', points)` declares a test.
  if (!run && (!titled || word[0] === 'f')) return undefined;

  const written = source.shape(fieldOf(node, 'function'));
  const condition = /\.(?:skipIf|runIf|if)\(.*/.exec(written)?.[0] ?? '';
  const options = rest.flatMap((argument) =>
    argument.type === 'object' ? itemsOf(argument) : argument === run ? [] : [argument],
  );
  const next = node.parent?.type === 'member_expression' ? node.parent.parent : undefined;
  const markers: Marker[] = [
    ...source.markers(node, ON_CALLEE, `${word}${modifiers}${condition}`),
    ...options.flatMap((option) => source.markers(option, IN_OPTIONS, optionOf(option, source))),
    ...(next ? source.markers({ start: node.end, end: next.end }, CHAINED) : []),
  ];
  const kind = /describe|context|suite/.test(callee) ? 'suite' : 'test';
  return { kind, name: source.nameOf(title), body: run ? fieldOf(run, 'body') : rest.at(-1), markers };
}

function optionOf(option: SyntaxNode, source: Source): string {
  const key = fieldOf(option, 'key');
  return key ? `${source.nameOf(key)}: ${source.shape(fieldOf(option, 'value'))}` : source.shape(option);
}

function isKnown(name: string): boolean {
  return /^(?:[xf]?(?:it|describe)|test|suite|expect|assert)(?:\.\w+)*$/.test(name);
}

function aliases(node: SyntaxNode, source: Source): [string, string][] {
  if (node.type === 'import_specifier' || node.type === 'pair_pattern') {
    const [name, alias] = itemsOf(node).map((part) => source.textOf(part));
    return name && alias && isKnown(name) && !isKnown(alias) ? [[alias, name]] : [];
  }
  const value = node.type === 'variable_declarator' ? fieldOf(node, 'value') : undefined;
  if (!value) return [];
  const name = source.textOf(fieldOf(node, 'name'));
  const meaning = source.shape(value, 120);
  if (/^(?:test|it)\.extend\b/.test(meaning)) return [[name, 'test']];
  const either = /\? ?(it|test|describe)(\.skip)? ?: ?\1(\.skip)?$/.exec(meaning);
  if (either && either[2] !== either[3]) return [[name, `${either[1]}.skipIf()`]];
  return isKnown(meaning) ? [[name, meaning]] : [];
}

function disarms(node: SyntaxNode, source: Source, shared: boolean): string | undefined {
  if (node.type === 'assignment_expression') {
    const target = source.shape(fieldOf(node, 'left'));
    const isImport = /^(?:require\(|await import\(|(?:chai\.)?(?:expect|assert)$)/.test(
      source.shape(fieldOf(node, 'right')),
    );
    if (CHECKER.test(target) && !isImport) return Disarms.assertion;
    return /^process\.exit(?:Code)?$/.test(target) && shared ? Disarms.outcome : undefined;
  }
  if (node.parent?.type === 'object' && source.callee(node.parent.parent?.parent) === 'expect.extend')
    return BUILT_IN_MATCHER.test(source.nameOf(fieldOf(node, 'key') ?? fieldOf(node, 'name') ?? node))
      ? Disarms.assertion
      : undefined;
  const callee = source.callee(node);
  if (!callee) return undefined;
  const [first] = source.argumentsOf(node);
  if (/\.(?:addEqualityTesters|addCustomEqualityTester|overwrite(?:Method|Property))$/.test(callee))
    return Disarms.assertion;
  if (
    !/^(?:(?:vi|jest|mock|sinon)\.(?:mock|doMock|module|spyOn|stub|method|stubGlobal)|Object\.(?:assign|defineProperty)|process\.on)$/.test(
      callee,
    )
  )
    return undefined;
  const target = source.isString(first) ? source.nameOf(first) : source.shape(first);
  if (CHECKER.test(target.replace(/^node:|\/strict$/g, ''))) return Disarms.assertion;
  if (!shared || holderOf(node, source).helper) return undefined;
  if (callee === 'process.on')
    return /^(?:uncaughtException|unhandledRejection)$/.test(target) ? Disarms.outcome : undefined;
  const isOwnCode = source.isString(first)
    ? /^(?:\.|[@~]\/|#|src\/)/.test(target)
    : !/^(?:console|global|window|document|process|Date|Math)/.test(target);
  return isOwnCode && !callee.startsWith('Object') ? Disarms.mocks : undefined;
}

export const javascript: Language = {
  grammars: [[/\.(?:[cm]?js|jsx)$/i, 'tree-sitter-javascript/tree-sitter-javascript.wasm']],
  strings: nodeTypes('string template_string regex'),
  functions: FUNCTIONS,
  calls: nodeTypes('call_expression'),
  links: nodeTypes('member_expression non_null_expression'),
  conditions: nodeTypes('if_statement switch_statement ternary_expression catch_clause'),
  inert: nodeTypes('import_statement export_clause hash_bang_line'),
  directives: /@(?:jsx|flow|vitest-environment|jest-environment|vite-ignore)|__PURE__|webpack[A-Z]|^\/\/\/ ?</,
  defaultTimeout: 2000,
  aliases,
  block,
  assertions:
    /(?:^|\.)(?:expect(?:[A-Z]\w*|\.(?:soft|poll|assertions|hasAssertions))?|assert\w*(?:\.\w+){0,2})$|^t\.(?:is|not|ok|notOk|true|false|truthy|falsy|like|regex|same|match|has|type|error|fail|snapshot|rejects|\w{0,12}(?:[eE]qual|[tT]hrow|Same)\w{0,6})$/,
  // Chai's `total.should.be.true` need not be a call.
  otherAssertion: (node, source) =>
    node.type === 'member_expression' && source.textOf(fieldOf(node, 'property')) === 'should' ? node : undefined,
  statements: [
    [/^(?:this|t|ctx|context|test)\.(?:skip|fixme)\((?:"_"|true.*)?\)|^pending\((?:"_")?\)/, 'skip'],
    [/^(?:this|t|ctx|context|test)\.(?:skip|fixme)\(|^skip\((?:"_")?\)/, 'skip', 'conditional'],
    [/^(?:t\.todo|test\.fail)\(/, 'xfail'],
    [/^(?:this\.retries|jest\.retryTimes)\((?!0)(\d+)?/, 'retry'],
    [/^(?:this\.timeout|t\.timeout|(?:jest|test)\.setTimeout)\((\d[\d_]*)\)/, 'timeout'],
    [/^return(?: (?:true|undefined|done\(\)))? ?;?$|^process\.exit\(0?\)/, 'exit'],
  ],
  rows(node, source) {
    const call = node.type === 'array' ? node.parent?.parent : undefined;
    return /\.(?:each|for)$/.test(source.callee(call)) ? itemsOf(node).length : 0;
  },
  catchesFailure: /^catch/,
  mutes(node, source) {
    const callee = source.callee(node);
    if (/\)\.(?:resolves|rejects)\b/.test(callee) && node.parent?.type === 'expression_statement') return true;
    return (
      callee.endsWith('.catch') &&
      /^(?:\(\w*\)|\w+) ?=> ?(?:\{ ?\}|null|undefined)$/.test(source.shape(source.argumentsOf(node)[0]))
    );
  },
  disarms,
  faults: {
    negated: '!(@@)',
    dropped: '{}',
    otherValues: [[/^/, 'undefined']],
    isResult: ({ field, type, parent }) =>
      field === 'body' && parent?.type === 'arrow_function' && type !== 'statement_block',
    arid: /^(?:(?:module\.)?exports(?:\.[\w$]+)? = (?:[\w$]+|\{[\w$, ]*\});?$|require\(['"][^'"]+['"]\)[\w$.]*$)/,
    didNotBuild:
      /^\s*SyntaxError: (?!.*JSON)|\berror TS\d+|Transform failed|Test suite failed to run|Failed Suites \d|Exception during run|Error.*: Cannot find (?:module|package)/,
    loading: /^\s+at (?:Object\.<anonymous> \(|)([^\s()]+):\d+:\d+\)?\n\s+at (?:Module\._compile|ModuleJob\.run)/,
  },
};
