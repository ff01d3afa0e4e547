import type { Language } from '../../../core/syntax/language.ts';
import type { Source } from '../../../core/syntax/source.ts';
import { itemsOf, type SyntaxNode } from '../../../core/syntax/tree.ts';

const LOGGER = String.raw`(?:[\w$@]+(?:\.|->|::)){0,2}[$@_]*(?:console|s?log(?:ger|ging|rus)?|tracing|warnings|debug|trace)`;
const LEVEL = String.raw`(?:log|trace|debug|info|notice|warn|error|exception|critical|print|write(?:line)?\b)\w*`;
const METRIC = String.raw`(?:\w+\.)?_?(?:metrics|statsd)\.(?:inc|dec|observe|gauge|timing|histogram)\w*`;
const PRINT = String.raw`e?print(?:ln)?|puts|warn|debug|log|error_log|fmt\.Print\w*|System\.(?:out|err)\.print\w*|(?:info|warn|error|debug|trace)(?=!)`;
const PAUSE = String.raw`(?:(?:time|thread|asyncio)(?:\.|::))?sleep`;

/** Matches code that starts with a call which only logs, counts or waits. */
export const LOGGING = new RegExp(
  String.raw`^(?:await )?(?:${LOGGER}(?:\.|->|::)${LEVEL}|${METRIC}|${PRINT}|${PAUSE})!?(?:\(| ["'])`,
  'i',
);

const CALL_OR_STATEMENT = /call|invocation|statement$|^assignment$/;
const ANNOTATION = /^(?:decorator|(?:marker_)?annotation|attribute_list|(?:debug_)?assert_statement)$/;
const BLOCK = /block$|^(?:then|else|else_clause|statement_list|compound_statement)$/;

/** Google's word for code whose faults nobody would write a test for. A branch is arid when all that it guards is. */
export function isArid(node: SyntaxNode, source: Source<Language>): boolean {
  if (ANNOTATION.test(node.type)) return true;
  if (CALL_OR_STATEMENT.test(node.type)) {
    const shape = source.shape(node, 100);
    if (source.language.faults.arid?.test(shape) || (LOGGING.test(shape) && isOneCall(node, source))) return true;
  }
  if (!/^(?:if|unless)(?:_statement|_expression|_modifier)?$/.test(node.type)) return false;
  const isAllArid = (part: SyntaxNode): boolean =>
    BLOCK.test(part.type) ? itemsOf(part).length > 0 && itemsOf(part).every(isAllArid) : isArid(part, source);
  return itemsOf(node).every((part) => part.field === 'condition' || isAllArid(part));
}

/** `log(x);` is a statement of its own. `log(x) / 2`, and the `log(x)` in it, are arithmetic. */
function isOneCall(node: SyntaxNode, source: Source<Language>): boolean {
  if (node.type === 'expression_statement') return /call|invocation|await/.test(itemsOf(node)[0]?.type ?? '');
  const isNamedLog = /^log\(/i.test(source.shape(node, 10));
  return /call|invocation/.test(node.type) && (!isNamedLog || source.language.faults.isStatement?.(node) === true);
}
