import type { Language } from '../../../core/syntax/language.ts';
import type { Source } from '../../../core/syntax/source.ts';
import { ancestorsOf, fieldOf, itemsOf, type SyntaxNode } from '../../../core/syntax/tree.ts';
import type { CodeFault } from './fault.ts';

/** A fault, at the node that it replaces. */
export interface Edit {
  node: SyntaxNode;
  kind: CodeFault['kind'];
  replacement: string;
}

type Code = Source<Language>;

const pairs = (list: string): Map<string, string> =>
  new Map(list.split(',').map((pair) => pair.trim().split(' to ') as [string, string]));

const BOUNDARIES = pairs('< to <=, <= to <, > to >=, >= to >');
const OPPOSITES = pairs('== to !=, != to ==, === to !==, !== to ===, is to is not, is not to is, not in to in');
const SWAPS = pairs(`+ to -, - to +, * to /, / to *, // to *, % to *, ** to *, << to >>, >> to <<,
  += to -=, -= to +=, *= to /=, /= to *=, && to ||, || to &&, and to or, or to and`);

const OPERATION = /^binary|^(?:comparison|boolean)_operator$|assignment/;
const EFFECT =
  /call|invocation|assignment|await|update|^(?:inc|dec|send|go|defer)_statement|unary|^try_expression|^(?:throw|raise|break|continue|next|delete)/;
const FORCED = { never: '(false && (@@))', always: '(true || (@@))' };
const NO_CLAUSE = /^(?:parenthesized_expression|let_\w+|empty_statement)$/;
const NOTHING = /^(?:null|nil|None|undefined|default!?|\[\])$/i;

/** Every fault that can stand at this node. */
export function editsAt(node: SyntaxNode, source: Code): Edit[] {
  if (!node.named) return swapOperator(node, source);
  return [negateCondition, dropClause, changeResult, dropStatement, changeValue].flatMap((operator) =>
    operator(node, source),
  );
}

function swapOperator(node: SyntaxNode, source: Code): Edit[] {
  const { parent } = node;
  if (!parent || !OPERATION.test(parent.type) || parent.start === node.start) return [];
  const sign = source.textOf(node);
  const boundary = BOUNDARIES.get(sign);
  if (boundary) return [{ node, kind: 'boundary', replacement: boundary }];
  const opposite = OPPOSITES.get(sign);
  // A whole condition is negated anyway.
  if (opposite) return isCondition(parent, source) ? [] : [{ node, kind: 'negation', replacement: opposite }];
  const swapped = SWAPS.get(sign);
  const isOnText = /^[+%*]/.test(sign) && itemsOf(parent).some((operand) => isText(operand, source));
  const isNeutral = /^(?:[*/] 1|[+-] 0)$/.test(`${sign} ${source.textOf(itemsOf(parent).at(-1))}`);
  return swapped && !isOnText && !isNeutral ? [{ node, kind: 'operator', replacement: swapped }] : [];
}

function isText(node: SyntaxNode, source: Code): boolean {
  return source.isString(node) || (/^binary/.test(node.type) && itemsOf(node).some((part) => isText(part, source)));
}

function negateCondition(node: SyntaxNode, source: Code): Edit[] {
  if (!isCondition(node, source) || NO_CLAUSE.test(node.type)) return [];
  return [{ node, kind: 'negation', replacement: fill(source.language.faults.negated, node, source) }];
}

/** Older tests catch a negation, which changes every case. Only a test of the new case misses a branch or a clause. */
function dropClause(node: SyntaxNode, source: Code): Edit[] {
  if (NO_CLAUSE.test(node.type) || connectiveOf(node)) return [];
  const { never, always } = source.language.faults.forced ?? FORCED;
  let outer = node.parent;
  while (outer?.type === 'parenthesized_expression') outer = outer.parent;
  const connective = connectiveOf(outer);
  const isBranch = isCondition(node, source) && !/^(?:for|while|until|do)/.test(outer?.type ?? '');
  if (!connective && !isBranch) return [];
  // With no semicolons, a bracket that starts a statement would call the line above.
  if (ancestorsOf(node).some(({ type, start }) => type === 'expression_statement' && start === node.start)) return [];
  const holds = connective ? /&&|and/.test(connective) : /^unless/.test(outer?.type ?? '');
  return [{ node, kind: 'clause', replacement: fill(holds ? always : never, node, source) }];
}

function connectiveOf(node: SyntaxNode | undefined): string | undefined {
  if (!node || !OPERATION.test(node.type)) return undefined;
  return node.children.find(({ type }) => /^(?:&&|\|\||and|or)$/.test(type))?.type;
}

function isCondition(node: SyntaxNode, source: Code): boolean {
  const { parent, field } = node;
  if (parent?.type === 'parenthesized_expression') return isCondition(parent, source);
  if (field === 'condition') return !/switch|match|when/.test(parent?.type ?? '');
  return source.language.faults.isCondition?.(node) === true;
}

function changeResult(node: SyntaxNode, source: Code): Edit[] {
  const { faults, functions } = source.language;
  const returned = isReturn(node) ? itemsOf(node).filter(({ field }) => field !== 'label') : undefined;
  if (!returned && !faults.isResult?.(node)) return [];
  const values = returned?.flatMap((one) => (/^(?:expression|argument)_list$/.test(one.type) ? itemsOf(one) : one));
  const definition = ancestorsOf(node).find(({ type }) => functions.has(type));
  const types = (definition ? resultTypes(definition, source) : []).map((type) =>
    source.textOf(type).replace(/^:\s*/, ''),
  );
  const results = (values ?? [node]).map((value, index) => ({ value, type: types[index] ?? '' }));
  const error = results.find(({ value, type }) => type === 'error' && !NOTHING.test(source.textOf(value)));
  // Nobody reads what is returned beside an error.
  return (error ? [error] : results).flatMap(({ value, type }) => otherValue(value, type, 'result', source));
}

function isReturn({ type }: SyntaxNode): boolean {
  return /^return(?:_statement|_expression)?$/.test(type);
}

function resultTypes(definition: SyntaxNode, { language }: Code): SyntaxNode[] {
  const declared = ['return_type', 'returns', 'type'].flatMap((field) => fieldOf(definition, field) ?? []);
  return language.faults.resultTypes?.(definition) ?? declared;
}

function otherValue(node: SyntaxNode, type: string, kind: Edit['kind'], source: Code): Edit[] {
  const { otherValues, compiled } = source.language.faults;
  const template = otherValues.find(([pattern]) => pattern.test(type))?.[1];
  const byType = template && fill(template, node, source);
  // One kind of nothing for another is seldom a fault.
  const isNothing = NOTHING.test(source.textOf(node));
  const replacement = isNothing ? !compiled && '1' : (otherLiteral(node, source) ?? byType);
  return replacement ? [{ node, kind, replacement }] : [];
}

function otherLiteral(node: SyntaxNode, source: Code): string | undefined {
  const text = source.textOf(node);
  if (source.isString(node))
    return /char|rune/.test(node.type)
      ? undefined
      : /^\w?["'`]/.test(text)
        ? text.replace(/"""|'''|["'`]/, '$&XX')
        : undefined;
  const flipped = { true: 'false', false: 'true', True: 'False', False: 'True' }[text];
  if (typeof flipped === 'string') return flipped;
  const [, whole, rest] = /^(0|[1-9]\d{0,8})((?:[._]\d+)*[a-z]?)$/i.exec(text) ?? [];
  return whole && `${Number(whole) + 1}${rest}`;
}

function dropStatement(node: SyntaxNode, source: Code): Edit[] {
  const { isStatement, isResult, dropped } = source.language.faults;
  if (!(isStatement?.(node) ?? /_statement$/.test(node.type)) || isResult?.(node)) return [];
  const inner = node.type === 'expression_statement' ? itemsOf(node)[0] : node;
  if (!inner || declares(inner, source) || /^super\(/.test(source.shape(inner, 10))) return [];
  const leavesEarly = isReturn(inner) && itemsOf(inner).length === 0 && isInBranch(node, source);
  if (!leavesEarly && !EFFECT.test(inner.type)) return [];
  return [{ node, kind: 'statement', replacement: fill(dropped, node, source) }];
}

function isInBranch(node: SyntaxNode, { language: { functions, conditions } }: Code): boolean {
  const nearest = ancestorsOf(node).find(({ type }) => functions.has(type) || conditions.has(type));
  return conditions.has(nearest?.type ?? '');
}

/** Where an assignment may be what declares a name, any test that runs the code would catch its loss. */
function declares(node: SyntaxNode, source: Code): boolean {
  const isPlain = node.type === 'assignment' && /^(?:identifier|constant)$/.test(fieldOf(node, 'left')?.type ?? '');
  return isPlain && !source.language.faults.compiled;
}

function changeValue(node: SyntaxNode, source: Code): Edit[] {
  const { parent, field } = node;
  if (!parent || source.language.functions.has(node.type) || /^(?:key|name|left|source)$/.test(field ?? '')) return [];
  const isAssigned =
    (field === 'value' && /^(?:variable_declarator|let_declaration)$/.test(parent.type)) ||
    (field === 'right' && declares(parent, source));
  if (isAssigned)
    return otherValue(node, source.textOf(fieldOf(parent.parent, 'type') ?? fieldOf(parent, 'type')), 'value', source);
  const isLiteral = source.isString(node) ? !isMessage(node, source) : node.children.every(({ named }) => !named);
  const replacement = isLiteral && otherLiteral(node, source);
  return replacement ? [{ node, kind: 'value', replacement }] : [];
}

/** The wording of an error, or a directive such as "use strict". */
function isMessage(node: SyntaxNode, source: Code): boolean {
  const isOfError = (outer: SyntaxNode): boolean =>
    /^(?:throw|raise)/.test(outer.type) || /^(?:raise|panic!?|errors\.New|fmt\.Errorf)\b/.test(source.callee(outer));
  return node.parent?.type === 'expression_statement' || ancestorsOf(node).slice(0, 5).some(isOfError);
}

function fill(template: string, node: SyntaxNode, source: Code): string {
  return template.replace('@@', () => source.textOf(node));
}
