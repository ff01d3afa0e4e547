import type { Marker, OutlineScope } from '../model/outline.ts';
import { ancestorsOf, type SyntaxNode } from './tree.ts';

/** What ties the inside of a test to the rest of its file. */
export interface Ties {
  /** The names that it calls, any of which a helper elsewhere could have. */
  calls: Set<string>;
  /** Its own functions that assert. A call of that name anywhere in the file counts as an assertion. */
  helpers: Set<string>;
  /** It bears on the file in some other way, so it has to be read each time. */
  isEntangled: boolean;
}

/** A test as it was read: itself, with only the markers from inside it, and then the tests that it holds. */
export interface KnownTest extends Ties {
  scopes: OutlineScope[];
  /** Where the first stood among its file's scopes. */
  index: number;
}

/** The tests read so far in the versions of one file. Each reads the same while the aliases and helpers stay. */
export class KnownTests {
  private aliases = '';
  private helpers: ReadonlySet<string> = new Set();
  /** By the length of their text, which rules out nearly every node at no cost. */
  private readonly tests = new Map<number, Map<string, KnownTest>>();

  add(node: SyntaxNode, test: KnownTest): void {
    const length = node.end - node.start;
    this.tests.set(length, (this.tests.get(length) ?? new Map()).set(keyOf(node), test));
  }

  find(node: SyntaxNode): KnownTest | undefined {
    return this.tests.get(node.end - node.start)?.get(keyOf(node));
  }

  /** Forgets the tests that would read otherwise in a version with these aliases and helpers, and gives them. */
  keepFor(aliases: string, helpers: ReadonlySet<string>): Set<KnownTest> {
    const changed = [...this.helpers, ...helpers].filter((name) => this.helpers.has(name) !== helpers.has(name));
    const stale = new Set<KnownTest>();
    if (aliases === this.aliases && changed.length === 0) return stale;
    for (const tests of this.tests.values()) {
      for (const [key, test] of tests) {
        if (aliases === this.aliases && !changed.some((name) => test.calls.has(name))) continue;
        stale.add(test);
        tests.delete(key);
      }
    }
    [this.aliases, this.helpers] = [aliases, helpers];
    return stale;
  }

  forget(): void {
    this.tests.clear();
  }
}

export function addTies(outer: Ties, inner: Ties): void {
  for (const name of inner.calls) outer.calls.add(name);
  for (const name of inner.helpers) outer.helpers.add(name);
  outer.isEntangled ||= inner.isEntangled;
}

function keyOf(node: SyntaxNode): string {
  const place = [node, ...ancestorsOf(node)].map(({ type }) => type);
  return `${place.join(' ')}\n${node.tree.text.slice(node.start, node.end)}`;
}

/** The known test's scopes, as they are now that it stands at this line and index. */
export function movedScopes({ scopes, index }: KnownTest, line: number, at: number): OutlineScope[] {
  const lines = line - (scopes[0]?.line ?? line);
  const move = <T extends Pick<Marker, 'line'>>(items: T[]): T[] =>
    lines === 0 ? items : items.map((item) => ({ ...item, line: item.line + lines }));
  return scopes.map((scope) => ({
    ...scope,
    line: scope.line + lines,
    parent: (scope.parent ?? 0) + at - index,
    markers: move(scope.markers),
    assertions: move(scope.assertions),
  }));
}
