import type TS from 'typescript';
import {
  accessedName,
  descendants,
  dottedName,
  isAccess,
  isAssignedTo,
  isAssignment,
  isWrapper,
  nameOf,
  returnedBy,
  ts,
  unwrap,
} from '../compiler.ts';
import { PROJECT, type Sources } from '../project/sources.ts';
import { remember, rememberAcyclic } from '../remember.ts';
import { type Load, loadOf, pathOf, specifierOf, type Use } from './use.ts';

export interface TracedPackage {
  name: string;
  sources: Sources;
  /** Whether a file of the project gets the upgraded copy of the package. */
  covers: (path: string) => boolean;
  /** Whether a file holds the package's declarations. */
  declares: (fileName: string) => boolean;
}

const MAX_ROUNDS = 5;

/** Follows the package's values through variables, properties, local functions and modules, to every step taken on them. */
export function traceUses(program: TS.Program, subject: TracedPackage): Use[] {
  const files = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(PROJECT));
  const tracer = new Tracer(
    program,
    subject,
    files.flatMap((file) => [...descendants(file)]),
  );
  // A value reaches a parameter only after its call is traced, so each round can follow one more function.
  for (let round = 1; tracer.run() && round < MAX_ROUNDS; round++);
  return tracer.uses();
}

class Tracer {
  readonly #program: TS.Program;
  readonly #checker: TS.TypeChecker;
  readonly #subject: TracedPackage;
  readonly #nodes: TS.Node[];
  readonly #origins = new Map<TS.Node, Use | undefined>();
  /** What is passed to a parameter, or assigned to a variable or property, by its declaration. */
  readonly #received = new Map<TS.Node, Use>();
  readonly #firstLoad?: Load;

  constructor(program: TS.Program, subject: TracedPackage, nodes: TS.Node[]) {
    this.#program = program;
    this.#checker = program.getTypeChecker();
    this.#subject = subject;
    this.#nodes = nodes;
    this.#firstLoad = nodes.map((node) => this.#load(node)).find((load) => load !== undefined);
  }

  /** True when a value reached a new place. */
  run(): boolean {
    const known = this.#received.size;
    for (const [node, use] of this.#origins) if (!use) this.#origins.delete(node);
    for (const node of this.#nodes) {
      if (isStep(node)) this.#origin(node);
      if (ts.isCallExpression(node) || ts.isNewExpression(node)) this.#passArguments(node);
      else if (isAssignment(node)) this.#assign(node);
    }
    return this.#received.size > known;
  }

  uses(): Use[] {
    return [...new Set(this.#origins.values())].filter((use) => use !== undefined);
  }

  #load(node: TS.Node): Load | undefined {
    const load = loadOf(node, this.#subject.name, this.#subject.sources);
    return load && this.#subject.covers(pathOf(node)) ? load : undefined;
  }

  #origin(node: TS.Node | undefined): Use | undefined {
    return node && rememberAcyclic(this.#origins, node, () => this.#received.get(node) ?? this.#find(node));
  }

  #find(node: TS.Node): Use | undefined {
    if (specifierOf(node)) return this.#module(node);
    if (isWrapper(node)) return this.#origin(node.expression);
    if (ts.isIdentifier(node)) return this.#declared(this.#checker.getSymbolAtLocation(node));
    if (isAccess(node)) return this.#access(node);
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) return this.#call(node);
    if (ts.isAwaitExpression(node)) return this.#awaited(node);
    if (ts.isBinaryExpression(node)) return this.#binary(node);
    if (ts.isConditionalExpression(node)) return this.#either(node, node.whenTrue, node.whenFalse);
    if (ts.isBindingElement(node)) return this.#destructured(node);
    if (ts.isImportSpecifier(node) || ts.isExportSpecifier(node) || ts.isImportClause(node))
      return this.#imported(node);
    if (ts.isNamespaceImport(node)) return this.#origin(node.parent.parent);
    if (ts.isNamespaceExport(node)) return this.#origin(node.parent);
    if (ts.isImportEqualsDeclaration(node)) return this.#origin(node.moduleReference);
    if (ts.isExportAssignment(node)) return this.#origin(node.expression);
    if (ts.isShorthandPropertyAssignment(node)) {
      return this.#declared(this.#checker.getShorthandAssignmentValueSymbol(node));
    }
    return ts.hasOnlyExpressionInitializer(node) ? this.#origin(node.initializer) : undefined;
  }

  #declared(symbol: TS.Symbol | undefined): Use | undefined {
    return first(ownDeclarations(symbol), (declaration) => this.#origin(declaration));
  }

  /** The package, or a local module that passes it on whole. */
  #module(node: TS.Node): Use | undefined {
    const load = this.#load(node);
    if (load) return { step: 'load', node, load };
    return first(this.#localModule(node)?.statements ?? [], (statement) => {
      if (ts.isExportDeclaration(statement)) return statement.exportClause ? undefined : this.#origin(statement);
      const assigned = ts.isExpressionStatement(statement) && statement.expression;
      const isExports = assigned && isAssignment(assigned) && dottedName(assigned.left) === 'module.exports';
      return isExports ? this.#origin(assigned.right) : undefined;
    });
  }

  #localModule(node: TS.Node): TS.SourceFile | undefined {
    const specifier = nameOf(specifierOf(node));
    const resolved = specifier && this.#subject.sources.resolve(specifier, pathOf(node));
    return resolved ? this.#program.getSourceFile(resolved.resolvedFileName) : undefined;
  }

  #imported(node: TS.ImportSpecifier | TS.ExportSpecifier | TS.ImportClause): Use | undefined {
    if (!node.name) return undefined;
    const statement = ts.findAncestor(node, (up) => ts.isImportDeclaration(up) || ts.isExportDeclaration(up));
    if (!statement) return undefined;
    if (!this.#load(statement)) {
      const alias = this.#checker.getSymbolAtLocation(node.name);
      const target =
        alias && alias.flags & ts.SymbolFlags.Alias ? this.#checker.getImmediateAliasedSymbol(alias) : alias;
      if (ownDeclarations(target).length > 0) return this.#declared(target);
    }
    const parent = this.#origin(statement);
    const name = ts.isImportClause(node) ? 'default' : (node.propertyName ?? node.name).text;
    if (name === 'default' && parent?.step !== 'load') return parent;
    return parent && { step: 'member', node: node.name, name, parent, load: parent.load };
  }

  #access(node: TS.AccessExpression): Use | undefined {
    if (isAssignedTo(node)) return this.#origin(node.parent);
    const name = accessedName(node);
    if (name !== undefined) return this.#member(node, node.expression, name);
    const parent = this.#origin(node.expression);
    return parent && { step: 'computed', node, parent, load: parent.load };
  }

  #destructured(node: TS.BindingElement): Use | undefined {
    const name = nameOf(node.propertyName ?? node.name);
    if (!ts.isObjectBindingPattern(node.parent) || name === undefined) return undefined;
    return node.dotDotDotToken ? this.#origin(node.parent.parent) : this.#member(node.name, node.parent, name);
  }

  #member(node: TS.Node, receiver: TS.Node, name: string): Use | undefined {
    const type = this.#checker.getNonNullableType(this.#checker.getTypeAtLocation(receiver));
    const property = type.getProperty(name);
    const holder = ts.isObjectBindingPattern(receiver) ? receiver.parent : receiver;
    const traced = this.#origin(holder);
    const isOwn = ownDeclarations(property).some((declaration) => !ts.isBindingElement(declaration));
    if (isOwn) return this.#declared(property);
    const parent = traced ?? this.#byType(receiver, [type.getSymbol(), type.aliasSymbol, property]);
    return parent && { step: 'member', node, receiver, name, parent, load: parent.load };
  }

  #byType(node: TS.Node, symbols: (TS.Symbol | undefined)[]): Use | undefined {
    const files = symbols.flatMap((symbol) => symbol?.declarations ?? []).map((at) => at.getSourceFile().fileName);
    const load = this.#firstLoad;
    return load && files.some(this.#subject.declares) ? { step: 'given', node, load } : undefined;
  }

  #call(node: TS.CallExpression | TS.NewExpression): Use | undefined {
    const parent = this.#origin(node.expression);
    if (parent) return { step: 'call', node, parent, load: parent.load };
    const callee = this.#localFunction(node.expression);
    return callee && first(returnedBy(callee), (value) => this.#origin(value));
  }

  #awaited(node: TS.AwaitExpression): Use | undefined {
    const parent = this.#origin(node.expression);
    return !parent || parent.step === 'load' ? parent : { step: 'given', node, parent, load: parent.load };
  }

  #binary(node: TS.BinaryExpression): Use | undefined {
    const { BarBarToken, QuestionQuestionToken, AmpersandAmpersandToken } = ts.SyntaxKind;
    const { kind } = node.operatorToken;
    if (isAssignment(node) || kind === AmpersandAmpersandToken) return this.#origin(node.right);
    return kind === BarBarToken || kind === QuestionQuestionToken
      ? this.#either(node, node.left, node.right)
      : undefined;
  }

  #either(node: TS.Node, one: TS.Node, other: TS.Node): Use | undefined {
    const uses = [this.#origin(one), this.#origin(other)];
    const parent = uses.find((use) => use?.step === 'member' && use.name === 'default')?.parent;
    return parent ? { step: 'interop', node, parent, load: parent.load } : (uses[0] ?? uses[1]);
  }

  readonly #functions = new Map<TS.Node, TS.FunctionLikeDeclaration | undefined>();

  #localFunction(node: TS.Node): TS.FunctionLikeDeclaration | undefined {
    return remember(this.#functions, node, () => {
      const type = this.#checker.getTypeAtLocation(node);
      const declaration = [...type.getCallSignatures(), ...type.getConstructSignatures()][0]?.declaration;
      return declaration && isOwn(declaration) && 'body' in declaration
        ? (declaration as TS.FunctionLikeDeclaration)
        : undefined;
    });
  }

  #passArguments(call: TS.CallExpression | TS.NewExpression): void {
    if (specifierOf(call)) return;
    const callee = this.#origin(call.expression);
    for (const [position, argument] of (call.arguments ?? []).entries()) {
      const value = this.#origin(argument);
      if (value && !callee) this.#receive(this.#localFunction(call.expression)?.parameters[position], value);
      if (!callee) continue;
      const loaded = callee.step === 'member' && callee.name === 'then' && callee.parent.step === 'load';
      for (const [index, parameter] of (this.#localFunction(unwrap(argument))?.parameters ?? []).entries()) {
        const given = { node: parameter.name, parent: callee, load: callee.load, callback: { argument, index } };
        this.#receive(parameter, loaded ? callee.parent : { step: 'given', ...given });
      }
    }
  }

  #assign({ left, right }: TS.BinaryExpression): void {
    const value = this.#origin(right);
    if (!value) return;
    for (const declaration of ownDeclarations(this.#checker.getSymbolAtLocation(left))) {
      if (!ts.isSourceFile(declaration)) this.#receive(declaration, value);
    }
  }

  #receive(declaration: TS.Node | undefined, value: Use): void {
    if (declaration && !this.#received.has(declaration)) this.#received.set(declaration, value);
  }
}

function isStep(node: TS.Node): boolean {
  return (
    isAccess(node) ||
    ts.isCallExpression(node) ||
    ts.isNewExpression(node) ||
    ts.isBindingElement(node) ||
    ts.isImportClause(node) ||
    ts.isImportSpecifier(node) ||
    ts.isExportSpecifier(node) ||
    specifierOf(node) !== undefined
  );
}

function isOwn(node: TS.Node): boolean {
  return node.getSourceFile().fileName.startsWith(PROJECT);
}

function ownDeclarations(symbol: TS.Symbol | undefined): TS.Declaration[] {
  return symbol?.declarations?.filter(isOwn) ?? [];
}

function first<T>(items: readonly T[], find: (item: T) => Use | undefined): Use | undefined {
  for (const item of items) {
    const use = find(item);
    if (use) return use;
  }
  return undefined;
}
