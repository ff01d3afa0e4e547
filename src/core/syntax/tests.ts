import type { Disarming, Marker, Outline } from '../model/outline.ts';
import { findAssertions, isThrow } from './assertions.ts';
import type { KnownTests } from './known-tests.ts';
import { Disarms, type Language } from './language.ts';
import type { SyntaxTree } from './packed.ts';
import { findScopes, type Open, rememberTests } from './scopes.ts';
import { Source } from './source.ts';
import type { Span } from './spans.ts';
import { branchesAround, functionsAround, holderOf } from './surroundings.ts';
import { ancestorsOf, fieldOf, findAll, nodeTypes, type SyntaxNode } from './tree.ts';

export type Tests = Pick<Outline, 'scopes' | 'disarmings'>;

const STATEMENTS = nodeTypes(`return next return_statement return_expression throw_statement throw_expression
  raise_statement exit_statement`);
const HOLDS_BARE_WORDS = nodeTypes('body_statement then block_body if_modifier unless_modifier');
const STANDARD_ASSERTION =
  /^(?:expect|assert|assert_?(?:equals?|eq|ne|true|false|that|same|raises|throws|in|nil|null|not_?null|match)|fail)$/i;
const EXITS_CLEAN =
  /^(?:(?:std::)?process(?:\.|::)exit|os\._?exit|sys\.exit|System\.exit|Environment\.Exit|exitProcess|exit!?)[( ]0\)?;?$/i;

/**
 * The suites and tests of a file, with their markers and assertions, and any set-up that disarms them.
 * It does not read again those that are `known` from another version.
 */
export function readTests(tree: SyntaxTree, language: Language, known?: KnownTests): Tests {
  const source = new Source(tree, language, known && ((node) => known.find(node) !== undefined));
  const found = findScopes(source, known);
  const { scopes, opened, places, recalled } = found;
  const [top] = opened;

  const { assertions, helpers } = findAssertions(source, places, recalled);
  const stale = known?.dropStale([...source.aliases.meanings].join(), helpers);
  // Known tests were passed over on trust. If one turns out to read otherwise here, all is read anew.
  if (known && (source.aliases.passedOver !== recalled.length || recalled.some((test) => stale?.has(test)))) {
    known.clear();
    return readTests(tree, language, known);
  }

  const asserting = new Map<Open, SyntaxNode[]>(opened.map((place) => [place, []]));
  for (const [node, { assertion, place }] of assertions) {
    (place.inTest ? place : top).scope.assertions.push(assertion);
    asserting.get(place)?.push(node);
  }

  const hasTests = opened.some(({ inTest }) => inTest);
  const disarmings: Disarming[] = [];
  for (const { node, place } of places) {
    for (const marker of language.declaredMarkers?.(node, source) ?? [])
      place.scope.markers.push(underBranches(marker, node, place, source));
    for (const marker of statementMarkers(node, place, source)) {
      if (marker.kind === 'exit' && !leavesEarly(node, place, asserting.get(place) ?? [], source)) continue;
      // A helper among the tests skips only those that call it.
      if (place.inTest || !hasTests || !holderOf(node, source, place.body).helper) place.scope.markers.push(marker);
    }
    const does = language.disarms?.(node, source, !hasTests) ?? disarmsInAnyLanguage(node, place, assertions, source);
    if (does) disarmings.push({ line: source.lineOf(node.start), does, key: source.tokens(node).join(' ') });
    if (does && place.ties) place.ties.isEntangled = true;
  }

  for (const { scope, body, inner } of opened) if (body) scope.body ??= ownTokens(body, inner, source);
  if (known) rememberTests(found, source, known);
  return { scopes, disarmings };
}

function ownTokens(body: Span, inner: Span[], source: Source<Language>): string {
  const ends = [...inner, { start: body.end, end: body.end }];
  return ends
    .map(({ start }, index) => source.tokens({ start: inner[index - 1]?.end ?? body.start, end: start }).join(' '))
    .filter(Boolean)
    .join(' ');
}

function statementMarkers(node: SyntaxNode, place: Open, source: Source<Language>): Marker[] {
  const isBareWord = node.type === 'identifier' && HOLDS_BARE_WORDS.has(node.parent?.type ?? '');
  const isStatement = STATEMENTS.has(node.type);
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
