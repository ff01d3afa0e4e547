import type { OutlineScope } from '../model/outline.ts';
import type { AssertionPlace } from './assertions.ts';
import { addTies, type KnownTest, type KnownTests, movedScopes, type Ties } from './known-tests.ts';
import type { Block, Language } from './language.ts';
import type { Source } from './source.ts';
import type { Span } from './spans.ts';
import { branchesAround, functionsAround, takerOf } from './surroundings.ts';
import type { SyntaxNode } from './tree.ts';

/** A scope while it is being read. */
export interface Open extends AssertionPlace {
  scope: OutlineScope;
  index: number;
  node: SyntaxNode;
  inner: Span[];
  /** The first `return` of its own. */
  returnsAt?: number;
}

/** A test whose place in the file has no bearing on what is read inside it. */
interface Plain {
  place: Open;
  ties: Ties;
  /** Those of the test around it. */
  outer?: Ties;
  /** How many markers its declaration has. */
  declared: number;
  /** The index after the last scope in it. */
  past: number;
  known?: KnownTest;
}

interface Found {
  scopes: OutlineScope[];
  /** The file first. */
  opened: [Open, ...Open[]];
  /** Where each node stands that is still to be read. */
  places: { node: SyntaxNode; place: Open }[];
  /** An inner one before the one around it. */
  plain: Plain[];
}

/** The file, its suites and its tests. Only those that are `known` have their markers and assertions yet. */
export function findScopes(source: Source<Language>, known: KnownTests): Found {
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
  const found: Found = { scopes: [file], opened: [top], places: [], plain: [] };
  const { scopes } = found;

  const enter = (node: SyntaxNode, place: Open): void => {
    if (node.isLeaf) return;
    place.scope.rows += language.rows?.(node, source) ?? 0;
    if (!source.isString(node) && !source.isProse(node)) for (const child of node.children) visit(child, place);
  };
  const recall = (test: KnownTest, { scope, index }: Open): void => {
    const [own = scope, ...inner] = movedScopes(test, scope.line, index);
    scope.markers.push(...own.markers);
    Object.assign(scope, { assertions: own.assertions, rows: own.rows, body: own.body });
    scopes.push(...inner);
  };
  const visit = (node: SyntaxNode, around: Open): void => {
    if (!node.named) return;
    const block = language.block(node, source);
    if (!block) {
      found.places.push({ node, place: around });
      enter(node, around);
      return;
    }
    const place = open(block, node, around, scopes.length, source);
    scopes.push(place.scope);
    found.opened.push(place);
    // The assertions of a suite belong to the file.
    if (around.ties && !place.inTest) around.ties.isEntangled = true;
    if (!place.inTest || !place.scope.alwaysDeclared) {
      enter(node, place);
      return;
    }
    const [test, declared] = [known.find(node), block.markers.length];
    const ties: Ties = { calls: new Set(), helpers: new Set(), isEntangled: false };
    place.ties = ties;
    if (test) recall(test, place);
    else enter(node, place);
    found.plain.push({ place, ties: test ?? ties, outer: around.ties, declared, past: scopes.length, known: test });
  };
  visit(root, top);
  return found;
}

/** Once all is read. */
export function rememberTests({ scopes, plain }: Found, source: Source, known: KnownTests): void {
  for (const { place, ties, outer, declared, past, known: wasKnown } of plain) {
    const { node, scope, index } = place;
    if (outer) addTies(outer, ties);
    if (wasKnown || ties.isEntangled || source.aliases.places.some((at) => at >= node.start && at < node.end)) continue;
    const inside = [{ ...scope, markers: scope.markers.slice(declared) }, ...scopes.slice(index + 1, past)];
    known.add(node, { ...ties, scopes: inside, index });
  }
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
  return { scope, index, node, body, inTest: kind === 'test', inner: [], ties: around.ties };
}
