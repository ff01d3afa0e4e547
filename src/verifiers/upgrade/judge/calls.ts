import type TS from 'typescript';
import { alwaysThrows, fingerprint, shapeOf } from '../code/shape.ts';
import { ts } from '../compiler.ts';
import { breaks, type UpgradeProblem, unsure } from '../types.ts';
import { describe, isTypeScript, type UseOf } from '../uses/use.ts';
import { definitions, type MemberRuling } from './members.ts';
import { judgeArguments } from './type-errors.ts';
import type { PackageVersion, Versions } from './version.ts';

type Call = UseOf<'call'>;

/** Whether the callee can still be called, with these arguments, for the same kind of result. */
export function judgeCall(use: Call, versions: Versions): MemberRuling {
  const { after } = versions;
  const problem = judgeCallee(use, versions);
  if (problem) return problem;
  if (!after.declared.signatures(use)?.length) {
    if (isUnchanged(use, versions)) return undefined;
    return unsure(
      'untyped',
      `${describe(use)} has no types in ${after.number}, and its code changed or cannot be read`,
    );
  }
  const givesData =
    after.declared
      .signatures(use)
      ?.every((signature) => signature.getReturnType().flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) &&
    !after.declared.incomplete;
  return (
    judgeArguments(use, versions) ??
    judgeResult(use, versions) ??
    judgePattern(use, versions) ??
    (givesData ? 'foreign' : undefined)
  );
}

function judgeCallee(use: Call, { before, after }: Versions): UpgradeProblem | undefined {
  const [was, is] = [shapeOf(before.value(use.parent)), shapeOf(after.value(use.parent))];
  const callee = describe(use.parent);
  const isNew = ts.isNewExpression(use.node);
  const notCallable = breaks(
    'export-shape',
    `${callee} is no longer a ${isNew ? 'constructor' : 'function'} in ${after.number}`,
  );
  if (is.kind === 'object' && was.kind !== 'object') return notCallable;
  if (is.kind === 'class' && was.kind !== 'class' && !isNew) {
    return breaks('export-shape', `${callee} is a class in ${after.number} and needs new`);
  }
  if (alwaysThrows(is) && !alwaysThrows(was))
    return breaks('removed-member', `${callee} only throws in ${after.number}`);
  if (!before.declared.signatures(use)?.length || after.declared.signatures(use)?.length !== 0) return undefined;
  if (isTypeScript(use.node) || is.kind === 'unknown') return notCallable;
  return unsure('export-shape', `${callee} is no longer declared as callable in ${after.number}, though its code is`);
}

function isUnchanged({ parent }: Call, { before, after }: Versions): boolean {
  const codeIn = (version: PackageVersion): string => {
    const { definition } = shapeOf(version.value(parent));
    if (definition) return fingerprint(definition);
    const named = parent.step === 'member' ? definitions(parent, version).map(({ code }) => code) : [];
    const entry = version.modules.entry(parent.load);
    return (named.length > 0 ? named : version.modules.reachable(entry ? [entry] : [])).map(fingerprint).join('\n');
  };
  const code = codeIn(before);
  return code !== '' && code === codeIn(after);
}

function judgeResult(use: Call, { before, after }: Versions): UpgradeProblem | undefined {
  const [was, is] = [before.declared.typeOf(use), after.declared.typeOf(use)];
  if (!was || !is || ts.isNewExpression(use.node)) return undefined;
  const { parent } = use.node;
  if (isPromise(is) && !isPromise(was)) {
    if (ts.isAwaitExpression(parent)) return undefined;
    const reason = `${describe(use)} returns a promise in ${after.number}, and this line does not await it`;
    const isPassedOn = ts.isExpressionStatement(parent) || ts.isReturnStatement(parent) || ts.isArrowFunction(parent);
    return (isPassedOn ? unsure : breaks)('signature', reason);
  }
  const [old, current] = [primitiveOf(was), primitiveOf(is)];
  if (!old || !current || old === current || ts.isExpressionStatement(parent)) return undefined;
  return unsure('signature', `${describe(use)} returned ${old} and returns ${current} in ${after.number}`);
}

function isPromise(type: TS.Type): boolean {
  return type.getProperty('then') !== undefined;
}

function primitiveOf(type: TS.Type): string | undefined {
  const { StringLike, NumberLike, BooleanLike, Object: ObjectLike, Void } = ts.TypeFlags;
  const kinds = {
    'a string': StringLike,
    'a number': NumberLike,
    'a boolean': BooleanLike,
    'an object': ObjectLike,
    nothing: Void,
  };
  return Object.entries(kinds).find(([, flags]) => type.flags & flags)?.[0];
}

/** A type says `string`, not which wildcards the string may hold. A parameter named for a pattern at least promises some. */
function judgePattern(use: Call, { after, major }: Versions): UpgradeProblem | undefined {
  const [argument] = use.node.arguments ?? [];
  if (!major || !argument || !ts.isStringLiteralLike(argument)) return undefined;
  const isWildcardPath = /^\*$|^(?=.*[/.])[^\s]*(\*|:\w+[?+(])[^\s]*$/.test(argument.text);
  if (!isWildcardPath) return undefined;
  const names = after.declared.signatures(use)?.map(({ parameters }) => parameters[0]?.name ?? '');
  if (names?.some((name) => /pattern|glob|source/i.test(name))) return undefined;
  return unsure(
    'changed-argument',
    `${describe(use)} gets the pattern ${argument.getText()}, and types cannot show whether ${after.number} reads it the same way`,
  );
}
