import type { Disarming, Marker, Outline, OutlineScope } from '../model/outline.ts';
import { type AssertionPlace, findAssertions, isThrow } from './assertions.ts';
import { type Block, Disarms, type Language } from './language.ts';
import type { Source } from './source.ts';
import type { Span } from './spans.ts';
import { branchesAround, functionsAround, holderOf, takerOf } from './surroundings.ts';
import { ancestorsOf, fieldOf, findAll, type SyntaxNode } from './tree.ts';

/** A scope while it is being read. */
interface Open extends AssertionPlace {
  scope: OutlineScope;
  index: number;
  node: SyntaxNode;
  inner: Span[];
  /** The first `return` of its own. */
  returnsAt?: number;
}

export type Tests = Pick<Outline, 'scopes' | 'disarmings'> & { outermost: Span[] };

const STATEMENT = /^(?:return|throw|raise|exit)_(?:statement|expression)$|^(?:return|next)$/;
const STANDARD_ASSERTION =
  /^(?:expect|assert|assert_?(?:equals?|eq|ne|true|false|that|same|raises|throws|in|nil|null|not_?null|match)|fail)$/i;
const EXITS_CLEAN =
  /^(?:(?:std::)?process(?:\.|::)exit|os\._?exit|sys\.exit|System\.exit|Environment\.Exit|exitProcess|exit!?)[( ]0\)?;?$/i;

/** The suites and tests of a file, with their markers and assertions, and any set-up that disarms them. */
export function readTests(source: Source<Language>): Tests {
  const { language, root } = source;
  const file: OutlineScope = {
    kind: 'file',
    name: '',
    line: 1,
    alwaysDeclared: true,
    markers: [],
    assertions: [],
    rows: 0,
  };
  const top: Open = { scope: file, index: 0, node: root, body: root, inTest: false, inner: [] };
  const opened = [top];
  const places = new Map<SyntaxNode, Open>();
  const visit = (node: SyntaxNode, around: Open): void => {
    if (!node.named) return;
    const block = language.block(node, source);
    const place = block ? open(block, node, around, opened.length, source) : around;
    if (block) opened.push(place);
    else places.set(node, place);
    place.scope.rows += language.rows?.(node, source) ?? 0;
    if (!source.isString(node) && !source.isProse(node)) for (const child of node.children) visit(child, place);
  };
  visit(root, top);

  const assertions = findAssertions(source, places);
  const asserting = new Map<Open, SyntaxNode[]>(opened.map((place) => [place, []]));
  for (const [node, assertion] of assertions) {
    const place = places.get(node) ?? top;
    (place.inTest ? place.scope : file).assertions.push(assertion);
    asserting.get(place)?.push(node);
  }

  const hasTests = opened.some(({ inTest }) => inTest);
  const disarmings: Disarming[] = [];
  for (const [node, place] of places) {
    for (const marker of language.declaredMarkers?.(node, source) ?? [])
      place.scope.markers.push(underBranches(marker, node, place, source));
    for (const marker of statementMarkers(node, place, source)) {
      if (marker.kind === 'exit' && !leavesEarly(node, place, asserting.get(place) ?? [], source)) continue;
      // A helper among the tests skips only those that call it.
      if (place.inTest || !hasTests || !holderOf(node, source, place.body).helper) place.scope.markers.push(marker);
    }
    const does = language.disarms?.(node, source, !hasTests) ?? disarmsInAnyLanguage(node, place, assertions, source);
    if (does) disarmings.push({ line: source.lineOf(node.start), does, key: source.tokens(node).join(' ') });
  }

  for (const { scope, body, inner } of opened) if (body) scope.body = ownTokens(body, inner, source);
  return { scopes: opened.map(({ scope }) => scope), disarmings, outermost: top.inner };
}

function open(
  { kind, name, body, markers }: Block,
  node: SyntaxNode,
  around: Open,
  index: number,
  source: Source<Language>,
): Open {
  const isPlain =
    branchesAround(node, source, around.body).length === 0 &&
    functionsAround(node, source, around.body).every((outer) => /\.(?:forEach|each\w*)$/.test(takerOf(outer, source)));
  const scope: OutlineScope = {
    kind,
    name,
    line: source.lineOf(node.start),
    parent: around.index,
    alwaysDeclared: around.scope.alwaysDeclared && isPlain,
    markers,
    assertions: [],
    rows: 0,
  };
  around.inner.push(node);
  return { scope, index, node, body, inTest: kind === 'test', inner: [] };
}

function ownTokens(body: Span, inner: Span[], source: Source<Language>): string {
  const ends = [...inner, { start: body.end, end: body.end }];
  return ends
    .map(({ start }, index) => source.tokens({ start: inner[index - 1]?.end ?? body.start, end: start }).join(' '))
    .filter(Boolean)
    .join(' ');
}

function statementMarkers(node: SyntaxNode, place: Open, source: Source<Language>): Marker[] {
  const isBareWord =
    node.type === 'identifier' &&
    /^(?:body_statement|then|block_body|(?:if|unless)_modifier)$/.test(node.parent?.type ?? '');
  const isStatement = STATEMENT.test(node.type);
  if (!isStatement && !(isBareWord && node.field !== 'condition') && !source.language.calls.has(node.type)) return [];
  const markers = source.markers(node, source.language.statements, source.shape(node, 120));
  if (markers.length === 0 && !isStatement) return [];
  const isOwn = functionsAround(node, source, place.body).length === 0;
  const isInLoop = ancestorsOf(node, place.body).some(({ type }) => /^(?:for|while|enhanced_for)/.test(type));
  const alwaysReached = place.inTest && isOwn && !isInLoop && place.returnsAt === undefined;
  if (isOwn && /^(?:return|next)/.test(node.type) && !/[sS]kip/.test(source.shape(node)))
    place.returnsAt ??= node.start;
  return markers.map((marker) =>
    underBranches({ ...marker, conditional: marker.conditional || !alwaysReached }, node, place, source),
  );
}

function underBranches(marker: Marker, node: SyntaxNode, { body }: Open, source: Source<Language>): Marker {
  const branches = branchesAround(node, source, body);
  const conditions = branches.flatMap((branch) =>
    source.tokens(fieldOf(branch, 'condition') ?? fieldOf(branch, 'left') ?? { start: 0, end: 0 }),
  );
  return {
    ...marker,
    conditional: marker.conditional || branches.length > 0,
    condition: `${conditions.join('')}${marker.condition}`,
  };
}

/** It leaves the test, not a callback in it, and an assertion is still to come. */
function leavesEarly(node: SyntaxNode, place: Open, assertions: SyntaxNode[], source: Source<Language>): boolean {
  if (!place.inTest || (assertions.at(-1)?.start ?? 0) < node.end) return false;
  if (source.callee(node)) return true;
  if (functionsAround(node, source, place.body).length > 0) return false;
  // Leaving after a failure has been reported hides nothing.
  const [branch] = branchesAround(node, source, place.body);
  return !branch || !assertions.some(({ start }) => start > branch.start && start < node.start);
}

function disarmsInAnyLanguage(
  node: SyntaxNode,
  place: Open,
  assertions: Map<SyntaxNode, unknown>,
  source: Source<Language>,
): string | undefined {
  if (source.language.calls.has(node.type))
    return !place.inTest && EXITS_CLEAN.test(source.shape(node, 40)) ? Disarms.outcome : undefined;
  if (!source.language.functions.has(node.type) || !STANDARD_ASSERTION.test(source.functionName(node) ?? ''))
    return undefined;
  const canFail = findAll(node, (inner) => assertions.has(inner) || isThrow(inner, source)).length > 0;
  return canFail ? undefined : Disarms.assertion;
}
