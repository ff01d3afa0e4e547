import type TS from 'typescript';
import { ts } from '../compiler.ts';
import { remember } from '../remember.ts';
import type { Typed } from './program.ts';
import { specifierOf, type Use, type UseOf } from './use.ts';

export type DeclaredMember =
  | { is: 'present'; symbol: TS.Symbol }
  /** `entry`: a key of a plain dictionary. `indexed`: only an index signature of an API object allows it. */
  | { is: 'absent' | 'entry' | 'indexed' | 'unknown'; symbol?: undefined };

/** What one version's type declarations say about each use. */
export class Declared {
  readonly checker: TS.TypeChecker;
  readonly incomplete: boolean;
  readonly #program: TS.Program;
  readonly #types = new Map<Use, TS.Type | undefined>();
  readonly #errors = new Map<TS.SourceFile, readonly TS.Diagnostic[]>();

  constructor({ program, incomplete }: Typed) {
    this.#program = program;
    this.checker = program.getTypeChecker();
    this.incomplete = incomplete;
  }

  /** Undefined where the declarations are silent. */
  typeOf(use: Use): TS.Type | undefined {
    return remember(this.#types, use, () => this.#typeAt(use) ?? this.#known(this.#derive(use)));
  }

  member(use: UseOf<'member'>): DeclaredMember {
    if (!use.receiver) return this.#imported(use);
    const written = ts.isObjectBindingPattern(use.receiver) ? undefined : this.checker.getTypeAtLocation(use.receiver);
    const receiver = this.#known(written) ?? this.typeOf(use.parent);
    if (!receiver) return { is: 'unknown' };
    const types = (receiver.isUnion() ? receiver.types : [receiver]).map((type) => this.checker.getApparentType(type));
    const symbol = types.map((type) => this.checker.getPropertyOfType(type, use.name)).find(Boolean);
    if (symbol) return { is: 'present', symbol };
    const indexed = types.find((type) => type.getStringIndexType());
    if (!indexed) return { is: 'absent' };
    return { is: indexed.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Method) ? 'indexed' : 'entry' };
  }

  /** Undefined when the callee has no type, or only `Function`. */
  signatures({ node, parent }: UseOf<'call'>): readonly TS.Signature[] | undefined {
    const callee = this.typeOf(parent);
    if (!callee || callee.getSymbol()?.name === 'Function') return undefined;
    return (callee.isUnion() ? callee.types : [callee]).flatMap((type) =>
      ts.isNewExpression(node)
        ? [...type.getConstructSignatures(), ...type.getCallSignatures()]
        : type.getCallSignatures(),
    );
  }

  isOnDefault({ parent, name }: UseOf<'member'>): boolean {
    const inner = this.typeOf(parent)?.getProperty('default');
    return inner !== undefined && this.checker.getTypeOfSymbol(inner).getProperty(name) !== undefined;
  }

  hasModule({ node }: UseOf<'load'>): boolean {
    return this.#moduleOf(node) !== undefined;
  }

  errors(file: TS.SourceFile): readonly TS.Diagnostic[] {
    return remember(this.#errors, file, () => this.#program.getSemanticDiagnostics(file));
  }

  #moduleOf(node: TS.Node): TS.Symbol | undefined {
    const specifier = specifierOf(node);
    return specifier && this.checker.getSymbolAtLocation(specifier);
  }

  #imported({ node, parent }: UseOf<'member'>): DeclaredMember {
    const alias = this.checker.getSymbolAtLocation(node);
    if (!alias || !(alias.flags & ts.SymbolFlags.Alias) || !this.#moduleOf(parent.node)) return { is: 'unknown' };
    const symbol = this.checker.getAliasedSymbol(alias);
    return this.checker.isUnknownSymbol(symbol) ? { is: 'absent' } : { is: 'present', symbol };
  }

  #typeAt({ step, node }: Use): TS.Type | undefined {
    // The type of a pattern is made up from the names in it.
    if (step === 'load' || ts.isObjectBindingPattern(node)) return undefined;
    return this.#known(this.checker.getTypeAtLocation(node));
  }

  /** For a value that the compiler lost on the way, as in a parameter with no annotation. */
  #derive(use: Use): TS.Type | undefined {
    const { checker } = this;
    if (use.step === 'load') {
      const module = this.#moduleOf(use.node);
      return module && checker.getTypeOfSymbol(module.exports?.get(ts.InternalSymbolName.ExportEquals) ?? module);
    }
    if (use.step === 'member') {
      const { symbol } = this.member(use);
      return symbol && checker.getTypeOfSymbol(symbol);
    }
    if (use.step === 'call') {
      const [only, ...overloads] = this.signatures(use) ?? [];
      return overloads.length === 0 ? only?.getReturnType() : undefined;
    }
    if (use.step === 'interop') {
      const module = this.typeOf(use.parent);
      const inner = module?.getProperty('default');
      return inner ? checker.getTypeOfSymbol(inner) : module;
    }
    if (use.step !== 'given') return undefined;
    if (ts.isAwaitExpression(use.node) && use.parent) {
      const promise = this.typeOf(use.parent);
      return promise && checker.getAwaitedType(promise);
    }
    const expected = use.callback && this.#known(checker.getContextualType(use.callback.argument));
    const parameter = use.callback && expected?.getCallSignatures()[0]?.parameters[use.callback.index];
    return parameter && checker.getTypeOfSymbol(parameter);
  }

  #known(type: TS.Type | undefined): TS.Type | undefined {
    const { Any, Unknown, Never, TypeParameter } = ts.TypeFlags;
    if (!type || type.flags & (Any | Unknown | TypeParameter)) return undefined;
    const present = this.checker.getNonNullableType(type);
    return present.flags & Never ? undefined : present;
  }
}
