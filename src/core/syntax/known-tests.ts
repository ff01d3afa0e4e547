import type { Marker, OutlineScope } from '../model/outline.ts';
import { ancestorsOf, type SyntaxNode } from './tree.ts';

/** What ties the inside of a test to the rest of its file. */
export interface Ties {
  /** The names that it calls, any of which a helper elsewhere could have. */
  calls: Set<string>;
  /** Its own functions that assert. A call of that name anywhere in the file counts as an assertion. */
  helpers: Set<string>;
  /** It holds another test, or bears on the file in some other way, so it has to be read each time. */
  isEntangled: boolean;
}

/** The inside of a test as it was read, without the markers of its declaration. */
export interface KnownTest extends Pick<OutlineScope, 'line' | 'body' | 'markers' | 'assertions' | 'rows'> {
  ties: Ties;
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
  dropStale(aliases: string, helpers: ReadonlySet<string>): Set<KnownTest> {
    const isChanged = (name: string): boolean => this.helpers.has(name) !== helpers.has(name);
    const hasSameAliases = aliases === this.aliases;
    const stale = new Set<KnownTest>();
    if (hasSameAliases && ![...this.helpers, ...helpers].some(isChanged)) return stale;
    for (const tests of this.tests.values()) {
      for (const [key, test] of tests) {
        if (hasSameAliases && ![...test.ties.calls].some(isChanged)) continue;
        stale.add(test);
        tests.delete(key);
      }
    }
    [this.aliases, this.helpers] = [aliases, helpers];
    return stale;
  }

  clear(): void {
    this.tests.clear();
  }
}

function keyOf(node: SyntaxNode): string {
  const place = [node, ...ancestorsOf(node)].map(({ type }) => type);
  return `${place.join(' ')}\n${node.tree.text.slice(node.start, node.end)}`;
}

/** Gives a scope the inside of the known test, at the lines where it now stands. */
export function recall(test: KnownTest, scope: OutlineScope): void {
  const lines = scope.line - test.line;
  const move = <T extends Pick<Marker, 'line'>>(items: T[]): T[] =>
    lines === 0 ? items : items.map((item) => ({ ...item, line: item.line + lines }));
  scope.markers = [...scope.markers, ...move(test.markers)];
  scope.assertions = move(test.assertions);
  scope.rows = test.rows;
  scope.body = test.body;
}
