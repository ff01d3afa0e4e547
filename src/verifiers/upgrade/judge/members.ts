import type TS from 'typescript';
import { shapeOf } from '../code/shape.ts';
import type { Definition } from '../code/vocabulary.ts';
import { ts } from '../compiler.ts';
import { runtimeDependencies } from '../package-json.ts';
import { breaks, type UpgradeProblem, unsure } from '../types.ts';
import { describe, isTypeScript, type UseOf } from '../uses/use.ts';
import type { Versions } from './version.ts';

type Member = UseOf<'member'>;

/** `foreign`: the value is the project's data or the platform's, so what is done with it does not concern the package. */
export type MemberRuling = UpgradeProblem | 'foreign' | undefined;

const BUILT_IN = [String, Array, Promise, Function, Number, Map, Set, Date, Error, RegExp, Buffer];

/** Whether an export or member is still there. Code that can be read outranks declarations, which outrank names. */
export function judgeMember(use: Member, versions: Versions): MemberRuling {
  const { before, after } = versions;
  const [typedBefore, typedAfter] = [before.declared.member(use), after.declared.member(use)];
  const undeclared = typedBefore.is === 'present' && typedAfter.is === 'absent';
  if (undeclared && isTypeScript(use.node) && !after.declared.incomplete) return removed(use, versions);
  if (use.load.typeOnly && use.parent.step === 'load') return undefined;
  if (typedAfter.symbol && !(typedAfter.symbol.flags & ts.SymbolFlags.Value)) return undefined;

  const [was, is] = [before.value(use), after.value(use)];
  if (is !== 'absent' && losesDefault(use, versions)) {
    const module = `${use.load.specifier} ${after.number} is a compiled ES module that shows no default export`;
    return unsure('export-shape', `${module}, so Babel, webpack and TypeScript import it as undefined`);
  }
  if (typeof is === 'object') return undefined;
  if (is === 'absent') {
    if (was === 'absent' || isPromiseOfImport(use)) return 'foreign';
    if (was !== 'unknown' || typedBefore.symbol || isCalled(use)) return removed(use, versions);
    return versions.assigned.has(use.name)
      ? 'foreign'
      : unsure('untyped', `${describe(use)} is not in ${after.number}, and may have been in ${before.number}`);
  }
  if (typedAfter.symbol) return judgeDeclared(use, typedAfter.symbol, versions);
  if (undeclared) return judgeUndeclared(use, versions);
  if (typedAfter.is === 'entry' || (!typedBefore.symbol && versions.assigned.has(use.name))) return 'foreign';
  return judgeByName(use, versions);
}

/** Some bundlers fall back to the whole module, so this is no certain break. */
function losesDefault({ name, parent, load }: Member, { before, after }: Versions): boolean {
  if (name !== 'default' || parent.step !== 'load' || (load.mode !== 'bundled' && load.mode !== 'compiled'))
    return false;
  const [lacked, lacks] = [before, after].map(({ modules }) => modules.lacksDefault(modules.entry(load)));
  return lacks === true && !lacked;
}

function removed(use: Member, { after }: Versions): UpgradeProblem {
  const { name, parent, load } = use;
  if (parent.step !== 'load') return breaks('removed-member', `${describe(use)} is gone in ${after.number}`);
  if (
    typeof shapeOf(shapeOf(after.value(parent)).member('default')).member(name) === 'object' ||
    after.declared.isOnDefault(use)
  ) {
    return breaks('export-shape', `${load.specifier} ${after.number} has ${name} only on its default export`);
  }
  const what = name === 'default' ? 'has a default export' : `exports ${name}`;
  return breaks('removed-export', `${load.specifier} ${after.number} no longer ${what}`);
}

function judgeDeclared(use: Member, symbol: TS.Symbol, versions: Versions): MemberRuling {
  const { before, after } = versions;
  const owners = (symbol.declarations ?? []).map((at) => after.modules.side.ownerOf(at.getSourceFile().fileName));
  if (owners.length > 0 && owners.every((owner) => !owner || owner === '@types/node')) return 'foreign';
  // Declarations that others maintain may lag behind the code.
  if (owners.some((owner) => owner?.startsWith('@types/')) && isDropped(use, versions)) {
    return unsure(
      'removed-member',
      `${describe(use)} is still declared, but the code that defined it in ${before.number} is gone`,
    );
  }
  const isData = !after.declared.typeOf(use) && !before.declared.typeOf(use) && !after.declared.incomplete;
  return isData && use.parent.step !== 'load' ? 'foreign' : undefined;
}

function judgeUndeclared(use: Member, versions: Versions): UpgradeProblem {
  const { before, after } = versions;
  const [was, is] = [definitions(use, before), definitions(use, after)];
  const mayRemain = was.length > 0 ? keepsOwners(was, is) : is.length > 0 || after.declared.incomplete;
  if (!mayRemain) return removed(use, versions);
  return unsure(
    'removed-member',
    `${describe(use)} is no longer declared in ${after.number}, though the code may still have it`,
  );
}

/** Neither the declarations nor the shape of the exports tell, so only the names that the code defines are left. */
function judgeByName(use: Member, versions: Versions): MemberRuling {
  const { before, after, major } = versions;
  const typed = after.declared.member(use).is;
  const was = definitions(use, before);
  const unknown = unsure(
    'untyped',
    `${describe(use)} has no type, and the code does not show whether ${after.number} keeps it`,
  );
  if (was.length > 0 && keepsOwners(was, definitions(use, after))) return undefined;
  if (typed !== 'absent' && use.parent.step !== 'load' && BUILT_IN.some(({ prototype }) => use.name in prototype))
    return 'foreign';
  if (was.length > 0) {
    const isApi = typed === 'absent' || isCalled(use) || typeof before.value(use) === 'object';
    const hasAllCode = (): boolean => addedDependencies(versions).every((name) => !after.modules.side.wanted.has(name));
    return isApi && isDropped(use, versions) && (typed === 'absent' || hasAllCode()) ? removed(use, versions) : unknown;
  }
  if (typed === 'indexed' || before.declared.member(use).is === 'indexed') return major ? unknown : 'foreign';
  const isApi = isCalled(use) || use.parent.step === 'load' || before.declared.member(use).symbol;
  return isApi ? unknown : 'foreign';
}

/** The old code defines the name, and neither the new code nor a dependency that it gained has any trace of it. */
function isDropped(use: Member, versions: Versions): boolean {
  const { before, after } = versions;
  if (definitions(use, before).length === 0 || after.vocabulary(use.load).words.has(use.name)) return false;
  return !after.vocabulary(use.load, addedDependencies(versions)).words.has(use.name);
}

function addedDependencies({ before, after }: Versions): string[] {
  const had = runtimeDependencies(before.modules.side.main.manifest);
  return [...runtimeDependencies(after.modules.side.main.manifest).keys()].filter((name) => !had.has(name));
}

export function definitions({ load, name }: Member, version: Versions['after']): Definition[] {
  return version.vocabulary(load).definitions.get(name) ?? [];
}

function keepsOwners(was: Definition[], is: Definition[]): boolean {
  const owners = new Set(is.map(({ owner }) => owner));
  return was.every(({ owner }) => owners.has(owner));
}

function isCalled({ node }: Member): boolean {
  return (ts.isCallExpression(node.parent) || ts.isNewExpression(node.parent)) && node.parent.expression === node;
}

function isPromiseOfImport({ name, parent, load }: Member): boolean {
  return parent.step === 'load' && load.mode !== 'require' && ['then', 'catch', 'finally'].includes(name);
}
