import parse from 'spdx-expression-parse';

const MAX_EXPRESSION_LENGTH = 1000;

/** A licence, or a choice or sum of several. `name` is the same for terms that differ only in case, brackets or order. */
interface Term {
  name: string;
  conjunction?: 'and' | 'or';
  parts: Term[];
}

/** The terms that a project has accepted by using this SPDX expression, or this licence's plain name. */
export function acceptedBy(expression: string): string[] {
  const term = termOf(expression);
  return (term.conjunction === 'and' ? term.parts : [term]).map(({ name }) => name);
}

export function isCovered(expression: string, accepted: ReadonlySet<string>): boolean {
  const isMet = ({ name, conjunction, parts }: Term): boolean =>
    accepted.has(name) || (conjunction === 'and' ? parts.every(isMet) : parts.some(isMet));
  return isMet(termOf(expression));
}

/** Written like an expression but no valid SPDX, so it may be a choice that includes an accepted licence. */
export function isUnparsed(expression: string): boolean {
  return /\s(OR|AND)\s/.test(expression) && termOf(expression).parts.length === 0;
}

function termOf(expression: string): Term {
  const text = expression.trim();
  const whole = { name: text.replace(/^\(([^()]*)\)$/, '$1').toLowerCase(), parts: [] };
  try {
    return text.length > MAX_EXPRESSION_LENGTH || !/\s/.test(text) ? whole : toTerm(parse(text));
  } catch {
    return whole;
  }
}

function toTerm(node: parse.Info): Term {
  if ('license' in node) {
    const name = `${node.license}${node.plus ? '+' : ''}${node.exception ? ` with ${node.exception}` : ''}`;
    return { name: name.toLowerCase(), parts: [] };
  }
  const { conjunction } = node;
  const parts = [node.left, node.right]
    .map(toTerm)
    .flatMap((term) => (term.conjunction === conjunction ? term.parts : term));
  const names = parts.map(({ name }) => name).sort();
  return { name: `(${names.join(` ${conjunction} `)})`, conjunction, parts };
}
