import type { Assertion } from '../model/outline.ts';
import type { KnownTest, Ties } from './known-tests.ts';
import type { Language } from './language.ts';
import type { Source } from './source.ts';
import type { Span } from './spans.ts';
import { branchesAround, functionsAround, holderOf, isMuted } from './surroundings.ts';
import { ancestorsOf, fieldOf, nodeTypes, type SyntaxNode } from './tree.ts';

/** Where a node stands: in the body of which test or suite, if any. */
export interface AssertionPlace {
  inTest: boolean;
  body?: SyntaxNode;
  /** Those of the test around it, to be filled in. */
  ties?: Ties;
}

interface Found<Place = AssertionPlace> {
  node: SyntaxNode;
  place: Place;
  span: Span;
  calls?: string;
}

const THROWS = nodeTypes('throw_statement throw_expression raise_statement');
const THROWING_CALLS = new Set(['raise', 'panic', 'panic!']);
const NAMED_AS_CHECK = /^_?(?:assert|check|expect|verify|ensure|must|should|require|fail)/i;
const MAX_HELPER_DEPTH = 5;

export function isThrow(node: SyntaxNode, source: Source<Language>): boolean {
  return THROWS.has(node.type) || THROWING_CALLS.has(source.callee(node));
}

/** Assertions, checks that throw, and calls of the file's own helpers that hold either. */
export function findAssertions<Place extends AssertionPlace>(
  source: Source<Language>,
  places: readonly { node: SyntaxNode; place: Place }[],
  recalled: readonly KnownTest[],
): { assertions: Map<SyntaxNode, { assertion: Assertion; place: Place }>; helpers: Set<string> } {
  const found = new Map<SyntaxNode, Found<Place>>();
  const callsByName = new Map<string, Found<Place>[]>();
  for (const { node, place } of places) {
    const callee = source.callee(node);
    const span = source.language.otherAssertion?.(node, source) ?? throwingCheck(node, source, place);
    if (span) found.set(node, { node, place, span });
    else if (callee && source.language.assertions.test(callee)) found.set(node, { node, place, span: node });
    else if (callee) {
      const name = callee.replace(/^(?:self|this|\$this|static|s|suite)(?:\.|->|::)|!$/g, '');
      place.ties?.calls.add(name);
      callsByName
        .set(name, callsByName.get(name) ?? [])
        .get(name)
        ?.push({ node, place, span: node, calls: name });
    }
  }

  let fresh = [...found.values()];
  const helpers = new Set<string>();
  for (let depth = 0; depth < MAX_HELPER_DEPTH; depth++) {
    const names = new Set(depth === 0 ? recalled.flatMap(({ ties }) => [...ties.helpers]) : []);
    for (const { node, place } of fresh) {
      const { body, ties } = place;
      const name = helperAround(node, source, body);
      // A fake that throws, or a function that only sets things up, makes no check of its caller.
      if (!name || (isThrow(node, source) && !NAMED_AS_CHECK.test(name))) continue;
      names.add(name);
      if (ties && depth > 0) ties.isEntangled = true;
      ties?.helpers.add(name);
    }
    fresh = [];
    for (const calls of names) {
      helpers.add(calls);
      for (const call of callsByName.get(calls) ?? []) {
        if (!found.has(call.node)) fresh.push(call);
        found.set(call.node, call);
      }
    }
  }

  const inOrder = [...found.values()].sort((a, b) => a.node.start - b.node.start || a.node.end - b.node.end);
  const assertions = new Map<SyntaxNode, { assertion: Assertion; place: Place }>();
  let previous: Span | undefined;
  for (const [index, one] of inOrder.entries()) {
    const whole = one.span === one.node ? chainOf(one.node, source, found) : one.node;
    let { start, end } = one.span === one.node ? whole : one.span;
    // Each assertion of a chain, and each one nested in a callback, stands for itself.
    if (previous && inOrder[index - 1]?.node.start === one.node.start) start = Math.min(previous.end, end);
    const next = inOrder[index + 1];
    if (
      next &&
      next.node.start > start &&
      next.node.start < end &&
      functionsAround(next.node, source, whole).length > 0
    )
      end = next.node.start;
    previous = { start, end };
    assertions.set(one.node, { assertion: describe(one, whole, previous, source), place: one.place });
  }
  return { assertions, helpers };
}

function helperAround(node: SyntaxNode, source: Source<Language>, limit?: SyntaxNode): string | undefined {
  return functionsAround(node, source, limit)
    .map((outer) => source.functionName(outer))
    .find(Boolean);
}

/** `if (total !== 3) throw …`, in a test's own body or in a helper. The condition is the check. */
function throwingCheck(node: SyntaxNode, source: Source<Language>, { inTest, body }: AssertionPlace): Span | undefined {
  if (!isThrow(node, source)) return undefined;
  const [holder] = functionsAround(node, source, body);
  const name = holder && source.functionName(holder);
  if (inTest ? holder : !name) return undefined;
  const [branch] = branchesAround(node, source, holder ?? body);
  const condition = fieldOf(branch, 'condition');
  if (condition && (NAMED_AS_CHECK.test(name ?? 'check') || !isMethod(holder))) return condition;
  return NAMED_AS_CHECK.test(name ?? '') ? node.children[0] : undefined;
}

/** A method that throws is most often a fake's. */
function isMethod(holder: SyntaxNode | undefined): boolean {
  return (
    holder !== undefined &&
    ancestorsOf(holder).filter(({ type }) => /^(?:class(?:_de\w+)?|object|object_creation_expression)$/.test(type))
      .length > 1
  );
}

/** The call with the matchers that follow it. */
function chainOf(call: SyntaxNode, { language }: Source, found: Map<SyntaxNode, Found>): SyntaxNode {
  let [whole, outer] = [call, call.parent];
  while (outer && outer.start === call.start && (language.links.has(outer.type) || language.calls.has(outer.type))) {
    if (found.has(outer)) return language.links.has(whole.type) ? (whole.children[0] ?? whole) : whole;
    [whole, outer] = [outer, outer.parent];
  }
  return whole;
}

function describe({ node, place, calls }: Found, whole: SyntaxNode, span: Span, source: Source<Language>): Assertion {
  const operands = whole === node && span.start === node.start ? operandsOf(node, source) : [];
  const message = messageOf(source.callee(node), operands, source);
  const tokens = source.tokens({ start: span.start, end: Math.min(span.end, message?.start ?? span.end) });
  const code = source.shape(span, 2000);
  const failsOutright = /^[\w.]*\b(?:fail|flunk)\b/i.test(code);
  return {
    line: source.lineOf(node.start),
    key: tokens.join(' '),
    code,
    subject: subjectOf(node, span, source),
    literals: tokens.filter(isLiteral),
    muted: !failsOutright && isMuted(whole, source, place.body),
    conditional: branchesAround(node, source, place.body).length > 0,
    ...(!place.inTest && holderOf(node, source, place.body)),
    ...(calls && { calls }),
  };
}

function isLiteral(token: string): boolean {
  return /^(?:["\d]|(?:true|false|null|nil|none|undefined)$)/i.test(token);
}

/** Split at the commas, because the arguments of a macro are only tokens. */
function operandsOf(call: SyntaxNode, source: Source<Language>): Span[] {
  const list = source.argumentList(call);
  if (!list) return [];
  const ends = [...list.children.filter(({ type }) => type === ','), { start: list.end, end: list.end }];
  return ends
    .map(({ start }, index) => ({ start: ends[index - 1]?.end ?? list.start, end: start }))
    .filter((span, index) => index > 0 || !source.language.testHandle?.test(source.tokens(span).join('')));
}

/** A string beyond the arguments that the matcher needs is only its message. */
function messageOf(callee: string, operands: Span[], source: Source<Language>): Span | undefined {
  const isUnary = /(?:assert!?|ok|true|false|truthy|falsy|nil|null|none|noerror)$/i.test(callee);
  if (!isUnary && !/(?:equals?|\.is|_eq!)$/i.test(callee)) return undefined;
  const message = operands[isUnary ? 1 : 2];
  const holdsOnlyText = operands.length > 2 && source.tokens(operands[0] ?? source.root)[0]?.startsWith('"');
  return message && !holdsOnlyText && source.shape(message, 1).startsWith('"') ? message : undefined;
}

function subjectOf(node: SyntaxNode, span: Span, source: Source<Language>): string {
  const isCall = span.start === node.start && source.callee(node) !== '';
  const receiver =
    isCall && /should|must|wont/i.test(source.textOf(node))
      ? source
          .tokens(node)
          .join('\0')
          .split(/\0\.\0(?:should|must|wont)/i)
      : [];
  if (receiver.length > 1) return (receiver[0] ?? '').slice(0, 300);
  for (const operand of isCall ? operandsOf(node, source).slice(0, 3) : [span]) {
    const text = source
      .tokens(operand)
      .slice(0, 100)
      .join('\0')
      .replace(/^(?:assert|if)\0/, '');
    const sides = text.split(/\0(?:[=!]\0=(?:\0=)?|[<>](?:\0=)?|is|in|not\0in|should\w+)\0/);
    const side = sides.find((candidate) => candidate && !/^[[{-]/.test(candidate) && !isLiteral(candidate));
    if (side) return side;
  }
  return '';
}
