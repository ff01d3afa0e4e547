import type TS from 'typescript';
import { clip } from '../../../core/model/words.ts';
import { ts } from '../compiler.ts';
import { breaks, type UpgradeProblem, unsure } from '../types.ts';
import { describe, isTypeScript, type UseOf } from '../uses/use.ts';
import type { Versions } from './version.ts';

const WRONG_COUNT = new Set([2554, 2555, 2575]);
const WRONG_ARGUMENT = new Set([2345, 2769, 2559, 2560]);
const WRONG_OPTION = new Set([2322, 2353, 2561, 2739, 2740, 2741, 2820]);

/** The compiler's errors in a file that it does not have with the old version. */
export function newErrors(file: TS.SourceFile, { before, after }: Versions): TS.Diagnostic[] {
  const known = new Set(before.declared.errors(file).map(({ start }) => start));
  return after.declared.errors(file).filter(({ start }) => !known.has(start));
}

export function messageOfError({ messageText }: TS.Diagnostic): string {
  return clip(typeof messageText === 'string' ? messageText : messageText.messageText, 200).replace(/\.$/, '');
}

export function judgeArguments(use: UseOf<'call'>, versions: Versions): UpgradeProblem | undefined {
  const { before, after } = versions;
  const { node } = use;
  const args = [...(node.arguments ?? [])];
  const error = newErrors(node.getSourceFile(), versions).find(
    ({ code, start = 0 }) =>
      [WRONG_COUNT, WRONG_ARGUMENT, WRONG_OPTION].some((codes) => codes.has(code)) && belongsTo(node, start, code),
  );
  const counted = error ? undefined : miscount(use, versions);
  if (!error && !counted) return undefined;
  const reason = `${describe(use)} no longer fits ${after.number}: ${error ? messageOfError(error) : counted}`;
  const culprit = error && args.find((argument) => argument.getStart() === error.start);
  // JavaScript runs whatever the types say, so only a mismatch that code cannot shrug off counts as a break.
  const isCallback =
    culprit !== undefined && after.declared.checker.getTypeAtLocation(culprit).getCallSignatures().length > 0;
  const takesCallback = after.declared.signatures(use)?.some(({ parameters }) => {
    const parameter = culprit && (parameters[args.indexOf(culprit)] ?? parameters.at(-1));
    const declaration = parameter?.valueDeclaration;
    if (!parameter || (declaration && ts.isParameter(declaration) && declaration.dotDotDotToken))
      return parameter !== undefined;
    const type = after.declared.checker.getTypeOfSymbol(parameter);
    return (
      args.indexOf(culprit as TS.Expression) < parameters.length &&
      (type.isUnion() ? type.types : [type]).some((part) => part.getCallSignatures().length > 0)
    );
  });
  const isPlainMismatch =
    error &&
    (WRONG_COUNT.has(error.code)
      ? !culprit
      : culprit && ts.isLiteralExpression(culprit) && WRONG_ARGUMENT.has(error.code));
  const certain = isTypeScript(node) || isPlainMismatch || (isCallback && !takesCallback);
  return (certain && before.declared.signatures(use)?.length && !after.declared.incomplete ? breaks : unsure)(
    'signature',
    reason,
  );
}

/** For a callee whose type the compiler lost on the way, and whose call it therefore did not check. */
function miscount(use: UseOf<'call'>, { before, after }: Versions): string | undefined {
  const given = use.node.arguments?.length ?? 0;
  const takes = (signature: TS.Signature): boolean => {
    const parameters =
      signature.declaration?.parameters.filter(ts.isParameter).filter(({ name }) => name.getText() !== 'this') ?? [];
    const required = parameters.filter(
      (parameter) => !parameter.questionToken && !parameter.dotDotDotToken && !parameter.initializer,
    );
    return (
      given >= required.length &&
      (given <= parameters.length || parameters.some(({ dotDotDotToken }) => dotDotDotToken))
    );
  };
  const wasChecked = !(after.declared.checker.getTypeAtLocation(use.node.expression).flags & ts.TypeFlags.Any);
  if (wasChecked || !before.declared.signatures(use)?.some(takes) || after.declared.signatures(use)?.some(takes))
    return undefined;
  return `no signature takes ${given} arguments`;
}

/** An error on the callee's name or in an argument, but not inside a nested call or a callback's body. */
function belongsTo(call: TS.CallExpression | TS.NewExpression, position: number, code: number): boolean {
  const { expression: callee } = call;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (position === name.getStart() || (ts.isNewExpression(call) && position === call.getStart())) return true;
  const isWithin = (node: TS.Node): boolean => node.getStart() <= position && position < node.end;
  let node: TS.Node | undefined = call.arguments?.find(isWithin);
  if (!node) return false;
  if (node.getStart() === position) return !(WRONG_COUNT.has(code) && ts.isCallLikeExpression(node));
  while (node && !ts.isCallLikeExpression(node) && !ts.isBlock(node))
    node = node.forEachChild((child) => (isWithin(child) ? child : undefined));
  return node === undefined;
}
