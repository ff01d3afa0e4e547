import type { Marker, Outline, OutlineScope } from '../../model/outline.ts';

/** One side of one changed file. */
export interface TestFile {
  /** The path at head on both sides, so that a renamed file pairs with itself. */
  id: string;
  path: string;
  outline: Outline;
  /** The file itself first, then its suites and tests in order. */
  scopes: Scope[];
}

export interface Scope extends Omit<OutlineScope, 'parent'> {
  file: TestFile;
  parent?: Scope;
  /** The names of the suites around it. */
  suite: string;
  /** What holds for it, from its own markers or a suite's. */
  inForce: Partial<Record<Marker['kind'], Marker>>;
}

/** Unless `wholeFile`, it is product code, and only what stands in its inline tests counts. */
export function testFileOf(id: string, path: string, outline: Outline, wholeFile: boolean): TestFile {
  const file: TestFile = { id, path, outline, scopes: [] };
  const outsideTests = outline.scopes[0]?.assertions ?? [];
  const inHelpers = outsideTests.filter(({ line }) => wholeFile || isInInlineTest(outline, line));
  const helpers = new Set(inHelpers.map(({ helper }) => helper));
  for (const found of outline.scopes) {
    const parent = file.scopes[found.parent ?? -1];
    const suite = `${parent?.suite ?? ''}${parent?.name ? `/${parent.name}` : ''}`.slice(-300);
    const { kind, name, line, body, alwaysDeclared, markers, assertions, rows } = found;
    const { skip, only, xfail, retry, timeout } = parent?.inForce ?? {};
    const inForce = { skip, only, xfail, retry, timeout, exit: undefined };
    // Field by field: in Node 20 a spread that gains fields takes many times as long.
    const scope: Scope = {
      kind,
      name,
      line,
      body,
      alwaysDeclared,
      markers,
      assertions,
      rows,
      file,
      parent,
      suite,
      inForce,
    };
    if (!wholeFile) {
      scope.assertions = (parent ? found.assertions : inHelpers).filter(({ calls }) => !calls || helpers.has(calls));
      if (!parent) scope.markers = [];
    }
    for (const marker of scope.markers) {
      const known = scope.inForce[marker.kind];
      if (!known || known.conditional || marker.amount !== undefined) scope.inForce[marker.kind] = marker;
    }
    file.scopes.push(scope);
  }
  return file;
}

export function isInInlineTest({ inlineTests }: Outline, line: number): boolean {
  return inlineTests.some(([first, last]) => first <= line && line <= last);
}
