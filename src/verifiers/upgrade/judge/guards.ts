import type TS from 'typescript';
import { accessedName, descendants, isAccess, isWrapper, ts } from '../compiler.ts';
import type { Use } from '../uses/use.ts';

/** The project seems to expect that this step may fail, so a failure is not surely a break. */
export function isGuarded(use: Use): boolean {
  if (use.step === 'load') return ts.isCallExpression(use.node) && isTried(use.node);
  if (use.step === 'member' && !use.receiver) return false;
  const member = use.step === 'call' ? use.parent : use;
  if (use.step === 'member' && isTested(use.node)) return true;
  const name = member.step === 'member' ? member.name : undefined;
  return conditionsOver(use.node).some((condition) =>
    [...descendants(condition)].some((node) => {
      if (use.step === 'call' && ts.isTypeOfExpression(node))
        return node.expression.getText() === use.node.expression.getText();
      if (ts.isStringLiteralLike(node))
        return (
          node.text === name &&
          ts.isBinaryExpression(node.parent) &&
          node.parent.operatorToken.kind === ts.SyntaxKind.InKeyword
        );
      return isAccess(node) && name !== undefined && accessedName(node) === name && isTested(node);
    }),
  );
}

/** Only asked for, as in `typeof a.b`, `a.b?.()`, `a.b ?? c` or `if (a.b)`. */
function isTested(node: TS.Node): boolean {
  const { parent } = node;
  if (isWrapper(parent)) return isTested(parent);
  if (ts.isTypeOfExpression(parent) || ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent)) return true;
  if (ts.isConditionalExpression(parent)) return parent.condition === node;
  if (ts.isBindingElement(parent)) return parent.initializer !== undefined;
  if (ts.isCallExpression(parent) || isAccess(parent))
    return parent.expression === node && parent.questionDotToken !== undefined;
  return isLogical(parent) && (parent.left === node || isTested(parent));
}

function isLogical(node: TS.Node): node is TS.BinaryExpression {
  const { AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken } = ts.SyntaxKind;
  return (
    ts.isBinaryExpression(node) &&
    [AmpersandAmpersandToken, BarBarToken, QuestionQuestionToken].includes(node.operatorToken.kind)
  );
}

function conditionsOver(node: TS.Node): TS.Node[] {
  const { parent } = node;
  if (!parent) return [];
  const own = ts.isIfStatement(parent)
    ? parent.expression
    : ts.isConditionalExpression(parent)
      ? parent.condition
      : isLogical(parent) && parent.left;
  return [...(own && own !== node ? [own] : []), ...conditionsOver(parent)];
}

function isTried(node: TS.Node): boolean {
  const isTryBlock = (up: TS.Node): boolean =>
    ts.isTryStatement(up.parent) && up.parent.tryBlock === up && up.parent.catchClause !== undefined;
  return (
    ts.findAncestor(node, (up) => (ts.isFunctionLike(up) || ts.isSourceFile(up) ? 'quit' : isTryBlock(up))) !==
    undefined
  );
}
