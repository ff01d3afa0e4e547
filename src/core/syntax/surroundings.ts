import type { Language } from './language.ts';
import type { Source } from './source.ts';
import { ancestorsOf, fieldOf, nodeTypes, type SyntaxNode } from './tree.ts';

const HOOK = /^(?:[\w.]{0,20}\.)?(?:before|after|around|set_?up|tear_?down|TestMain|(?:Test)?Initialize|Dispose)/i;
const HANDLERS = nodeTypes('catch_clause catch_block except_clause rescue');
const AFTER_TRY = nodeTypes('finally_clause finally_block ensure else_clause else');
/** A handler that does one of these still fails the test. */
const REPORTS = /\b(?:throw|raise|reject|flunk|fail\w*|assert\w*|expect)\b|\b(?:done|next|cb|callback)\(\w/i;
const NEVER = /^\(?(?:false|0)\)?$/i;

export function functionsAround(node: SyntaxNode, source: Source, limit?: SyntaxNode): SyntaxNode[] {
  return ancestorsOf(node, limit).filter(({ type }) => source.language.functions.has(type));
}

/** The branches that decide whether a node runs, innermost first. What stands in a condition itself always does. */
export function branchesAround(node: SyntaxNode, source: Source, limit?: SyntaxNode): SyntaxNode[] {
  return ancestorsOf(node, limit).filter((outer) => {
    if (outer.type === 'binary_expression' || outer.type === 'binary' || outer.type === 'boolean_operator')
      return outer.start < node.start && /^(?:&&|\|\||and|or)$/.test(fieldOf(outer, 'operator')?.type ?? '');
    const condition = fieldOf(outer, 'condition');
    const isInCondition = condition && condition.start <= node.start && node.end <= condition.end;
    return source.language.conditions.has(outer.type) && !isInCondition;
  });
}

/** The callee of the call that takes this function as an argument or a block. */
export function takerOf(callback: SyntaxNode, source: Source): string {
  return source.callee(
    ancestorsOf(callback)
      .slice(0, 3)
      .find(({ type }) => source.language.calls.has(type)),
  );
}

/** For code outside the tests: the helper that holds it, or `stray` in a callback that is no hook. */
export function holderOf(node: SyntaxNode, source: Source, limit?: SyntaxNode): { helper?: string; stray?: boolean } {
  const functions = functionsAround(node, source, limit);
  for (const outer of functions) {
    const name = source.functionName(outer);
    const isAnnotatedHook = /[@[](?:Before|After|(?:OneTime)?(?:SetUp|TearDown))|autouse ?= ?True/.test(
      source.shape({
        start: (outer.parent?.type === 'decorated_definition' ? outer.parent : outer).start,
        end: (fieldOf(outer, 'name') ?? outer).end,
      }),
    );
    if (isAnnotatedHook || HOOK.test(name ?? takerOf(outer, source))) return {};
    if (name) return { helper: name };
  }
  return functions.length > 0 ? { stray: true } : {};
}

/** Whether a failure of this node is kept from the test: by a silent handler, or by a branch that never runs. */
export function isMuted(node: SyntaxNode, source: Source<Language>, limit?: SyntaxNode): boolean {
  const { catchesFailure, conditions, mutes } = source.language;
  let inner = node;
  for (const outer of ancestorsOf(node, limit?.parent)) {
    if (mutes?.(inner, source)) return true;
    const isSkippedBranch = conditions.has(outer.type) && inner.field !== 'alternative' && !/unless/.test(outer.type);
    if (isSkippedBranch && NEVER.test(source.shape(fieldOf(outer, 'condition')))) return true;
    if (
      catchesFailure &&
      /^try|^begin|^body_statement/.test(outer.type) &&
      !HANDLERS.has(inner.type) &&
      !AFTER_TRY.has(inner.type)
    ) {
      const handler = outer.children.find(
        (child) => HANDLERS.has(child.type) && catchesFailure.test(headOf(child, source)),
      );
      if (handler && !REPORTS.test(handlerBody(handler, source))) return true;
    }
    inner = outer;
  }
  return false;
}

function bodyStart(handler: SyntaxNode): number {
  return handler.children.find(({ type }) => /block$|^then$|^compound_statement$/.test(type))?.start ?? handler.end;
}

function headOf(handler: SyntaxNode, source: Source): string {
  return source.shape({ start: handler.start, end: bodyStart(handler) });
}

function handlerBody(handler: SyntaxNode, source: Source): string {
  return source.shape({ start: bodyStart(handler), end: handler.end }, 1000);
}
