import type { OutlineScope } from '../model/outline.ts';
import type { AssertionPlace } from './assertions.ts';
import { type KnownTest, type KnownTests, recall, type Ties } from './known-tests.ts';
import type { Block, Language } from './language.ts';
import type { Source } from './source.ts';
import { lastStartingBy, type Span } from './spans.ts';
import { branchesAround, functionsAround, takerOf } from './surroundings.ts';
import { ancestorsOf, type SyntaxNode } from './tree.ts';

/** A scope while it is being read. */
export interface Open extends AssertionPlace {
  scope: OutlineScope;
  index: number;
  node: SyntaxNode;
  inner: Span[];
  /** It may be part of an assertion, which ends where the first one in here starts. */
  isOperand: boolean;
  /** The first `return` of its own. */
  returnsAt?: number;
}

/** A test that is read now, and whose place in the file has no bearing on what is read inside it. */
interface NewTest {
  place: Open;
  ties: Ties;
  /** How many markers its declaration has. */
  declared: number;
}

interface Found {
  scopes: OutlineScope[];
  /** The file first. */
  opened: [Open, ...Open[]];
  /** Where each node stands that is still to be read. */
  places: { node: SyntaxNode; place: Open }[];
  recalled: KnownTest[];
  newTests: NewTest[];
}

/** The file, its suites and its tests. Only those that are `known` have their markers and assertions yet. */
export function findScopes(source: Source<Language>, known?: KnownTests): Found {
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
  const top: Open = { scope: file, index: 0, node: root, body: root, inTest: false, inner: [], isOperand: false };
  const found: Found = { scopes: [file], opened: [top], places: [], recalled: [], newTests: [] };
  const { scopes } = found;

  const enter = (node: SyntaxNode, place: Open): void => {
    if (node.isLeaf) return;
    place.scope.rows += language.rows?.(node, source) ?? 0;
    if (!source.isString(node) && !source.isProse(node)) for (const child of node.children) visit(child, place);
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
    if (around.ties) around.ties.isEntangled = true;
    if (known && place.inTest && place.scope.alwaysDeclared && !place.isOperand) {
      const test = known.find(node);
      if (test) {
        recall(test, place.scope);
        found.recalled.push(test);
        return;
      }
      place.ties = { calls: new Set(), helpers: new Set(), isEntangled: false };
      found.newTests.push({ place, ties: place.ties, declared: block.markers.length });
    }
    enter(node, place);
  };
  visit(root, top);
  return found;
}

/** Once all is read. */
export function rememberTests({ newTests }: Found, { aliases }: Source, known: KnownTests): void {
  for (const { place, ties, declared } of newTests) {
    const { node, scope } = place;
    const givesAlias = (aliases.givenIn[lastStartingBy(aliases.givenIn, node.end - 1)]?.start ?? -1) >= node.start;
    if (ties.isEntangled || givesAlias) continue;
    const { line, body, markers, assertions, rows } = scope;
    known.add(node, { line, body, markers: markers.slice(declared), assertions, rows, ties });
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
  const { calls, otherAssertion } = source.language;
  const isOperand =
    around.isOperand ||
    ancestorsOf(node, around.body).some((outer) => calls.has(outer.type) || otherAssertion?.(outer, source));
  around.inner.push(node);
  return { scope, index, node, body, inTest: kind === 'test', inner: [], isOperand };
}
