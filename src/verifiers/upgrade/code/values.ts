import type TS from 'typescript';
import {
  accessedName,
  dottedName,
  hasModifier,
  isAccess,
  isAssignment,
  isWrapper,
  nameOf,
  returnedBy,
  ts,
  unwrap,
} from '../compiler.ts';
import { rememberAcyclic } from '../remember.ts';
import { type Binding, readBindings } from './bindings.ts';
import { type Lookup, lookThrough, type Shape, shapeOf, UNKNOWN } from './shape.ts';

export type Loader = (specifier: string, mode: 'import' | 'require') => Shape;

const EMPTY: Shape = { kind: 'object', member: (name) => (name in {} ? 'unknown' : 'absent') };
const MAX_DEPTH = 60;

/** Reads the shapes of the values at the top level of one file. Nothing is run. */
export class Values {
  readonly #bindings: Map<string, Binding>;
  readonly #load: Loader;
  readonly #shapes = new Map<TS.Node | string, Shape | undefined>();
  #depth = 0;

  constructor(file: TS.SourceFile, load: Loader) {
    this.#bindings = readBindings(file);
    this.#load = load;
  }

  /** `module.exports` once the file has loaded. */
  exports(): Shape {
    return this.#cached('module.exports', () => {
      const [whole, short] = [this.#bindings.get('module.exports'), this.#bindings.get('exports')];
      if (this.#bindings.get('module')?.escapes) return UNKNOWN;
      if (!whole?.values.length) return this.#extend(this.#extend(EMPTY, short), whole);
      const base = whole.values.length === 1 ? this.of(whole.values[0]) : UNKNOWN;
      const shape = this.#extend(this.#extend(base, short?.values.length ? short : undefined), whole);
      // `var api = module.exports = {}` gives it a name under which it gains members.
      const holder = whole.values[0]?.parent.parent;
      const alias =
        holder && ts.isVariableDeclaration(holder)
          ? nameOf(holder.name)
          : holder && isAssignment(holder) && dottedName(holder.left);
      return alias ? this.#extend(shape, this.#bindings.get(alias)) : shape;
    });
  }

  named(name: string): Shape {
    if (name === 'exports' || name === 'module.exports') return this.exports();
    return this.#cached(name, () => {
      const binding = this.#bindings.get(name);
      const shape = this.#extend(binding?.values.length === 1 ? this.of(binding.values[0]) : UNKNOWN, binding);
      const prototype = this.#bindings.get(`${name}.prototype`);
      if (!prototype) return shape;
      const own = (): Shape =>
        prototype.values.length > 0 ? this.of(prototype.values.at(-1)) : shapeOf(shape.instance?.());
      return {
        ...shape,
        instance: () => ({ ...this.#extend(own(), { ...prototype, escapes: true }), kind: 'unknown' }),
      };
    });
  }

  of(node: TS.Node | undefined): Shape {
    return node ? this.#cached(node, () => this.#read(node)) : UNKNOWN;
  }

  /** Members may be defined in terms of each other, also across files. */
  guarded(look: () => Lookup): Lookup {
    if (this.#depth > MAX_DEPTH) return 'unknown';
    this.#depth++;
    try {
      return look();
    } finally {
      this.#depth--;
    }
  }

  #cached(key: TS.Node | string, read: () => Shape): Shape {
    return rememberAcyclic(this.#shapes, key, read) ?? UNKNOWN;
  }

  #read(node: TS.Node): Shape {
    if (isWrapper(node)) return this.of(node.expression);
    if (ts.isIdentifier(node)) return this.named(node.text);
    if (ts.isShorthandPropertyAssignment(node)) return this.named(node.name.text);
    if (ts.isPropertyAssignment(node) || ts.isPropertyDeclaration(node)) return this.of(node.initializer);
    if (isAssignment(node))
      return dottedName(node.left) === 'module.exports'
        ? { ...this.of(node.right), member: (name) => this.guarded(() => this.#open(this.of(node.right), name)) }
        : this.of(node.right);
    if (isAccess(node))
      return dottedName(node) === 'module.exports' ? this.exports() : this.#member(node.expression, accessedName(node));
    if (ts.isObjectLiteralExpression(node)) return this.#object(node);
    if (ts.isClassLike(node)) return this.#class(node);
    if (
      ts.isFunctionDeclaration(node) ||
      ts.isFunctionExpression(node) ||
      ts.isArrowFunction(node) ||
      ts.isMethodDeclaration(node)
    ) {
      return { kind: 'function', definition: node, member: functionMember };
    }
    if (ts.isNewExpression(node)) return shapeOf(this.of(node.expression).instance?.());
    if (ts.isCallExpression(node)) return this.#call(node);
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      return this.#member(node.parent.parent.initializer, nameOf(node.propertyName ?? node.name));
    }
    return this.#imported(node);
  }

  #open(shape: Shape, name: string): Lookup {
    const found = shape.member(name);
    return found === 'absent' ? 'unknown' : found;
  }

  #member(owner: TS.Node | undefined, name: string | undefined): Shape {
    return name === undefined ? UNKNOWN : shapeOf(this.of(owner).member(name));
  }

  #imported(node: TS.Node): Shape {
    const specifier = nameOf(ts.findAncestor(node, ts.isImportDeclaration)?.moduleSpecifier);
    if (specifier === undefined) return UNKNOWN;
    const module = this.#load(specifier, 'import');
    if (ts.isNamespaceImport(node)) return module;
    return shapeOf(module.member(ts.isImportSpecifier(node) ? (node.propertyName ?? node.name).text : 'default'));
  }

  #call({ expression, arguments: args }: TS.CallExpression): Shape {
    const [callee, [first]] = [dottedName(expression), args];
    if (callee === 'require')
      return first && ts.isStringLiteralLike(first) ? this.#load(first.text, 'require') : UNKNOWN;
    if (callee === 'Object.freeze') return this.of(first);
    if (callee === 'Object.assign') {
      const sources = (name: string): (() => Lookup)[] =>
        args.map((source) => () => this.of(source).member(name)).reverse();
      return { ...this.of(first), member: (name) => this.guarded(() => lookThrough(sources(name))) };
    }
    const { definition } = this.of(expression);
    const [made, ...others] = definition && !ts.isClassLike(definition) ? returnedBy(definition).map(unwrap) : [];
    if (!made || others.length > 0 || !(ts.isFunctionExpression(made) || ts.isArrowFunction(made))) return UNKNOWN;
    return { ...UNKNOWN, kind: 'function', definition: made };
  }

  #object({ properties }: TS.ObjectLiteralExpression): Shape {
    const source = (property: TS.ObjectLiteralElementLike, name: string): Lookup => {
      if (ts.isSpreadAssignment(property)) return this.of(property.expression).member(name);
      if (nameOf(property.name) === name) return this.of(property);
      const inherits =
        ts.isPropertyAssignment(property) &&
        nameOf(property.name) === '__proto__' &&
        property.initializer.kind !== ts.SyntaxKind.NullKeyword;
      return inherits || ts.isComputedPropertyName(property.name) ? 'unknown' : 'absent';
    };
    const sources = (name: string): (() => Lookup)[] => [
      ...properties.map((property) => () => source(property, name)).reverse(),
      () => EMPTY.member(name),
    ];
    return { kind: 'object', member: (name) => this.guarded(() => lookThrough(sources(name))) };
  }

  #class(node: TS.ClassLikeDeclaration): Shape {
    const base = (): Shape => this.of(node.heritageClauses?.[0]?.types[0]?.expression);
    const find = (name: string, isStatic: boolean, inherited: () => Shape): Lookup => {
      const own = node.members.find(
        (member) => nameOf(member.name) === name && hasModifier(member, ts.SyntaxKind.StaticKeyword) === isStatic,
      );
      return own ? this.of(own) : this.guarded(() => this.#open(inherited(), name));
    };
    // A constructor may add members, or return something else altogether.
    const instance: Shape = {
      kind: 'unknown',
      member: (name) => find(name, false, () => shapeOf(base().instance?.())),
    };
    return { kind: 'class', definition: node, member: (name) => find(name, true, base), instance: () => instance };
  }

  #extend(base: Shape, binding: Binding | undefined): Shape {
    if (!binding) return base;
    const member = (name: string): Lookup => {
      if (binding.members.has(name)) return this.of(binding.members.get(name));
      return binding.escapes ? this.#open(base, name) : base.member(name);
    };
    return { ...base, member: (name) => this.guarded(() => member(name)) };
  }
}

function functionMember(name: string): Lookup {
  return name in Function ? 'unknown' : 'absent';
}
