/** Whether an SPDX expression, or a licence's plain name, can be met with these licences. `known` is in lower case. */
export function isCovered(expression: string, known: ReadonlySet<string>): boolean {
  if (known.has(expression.trim().toLowerCase())) return true;
  if (expression.length > 1000) return false;
  const [choices, all] = [termsOf(expression, 'OR'), termsOf(expression, 'AND')];
  if (choices.length > 1) return choices.some((choice) => isCovered(choice, known));
  if (all.length > 1) return all.every((term) => isCovered(term, known));
  return /^\(.*\)$/.test(expression) && isCovered(expression.slice(1, -1), known);
}

/** Splits an expression at an operator that stands outside brackets. */
export function termsOf(expression: string, operator: 'AND' | 'OR'): string[] {
  const parts = [''];
  let depth = 0;
  for (const token of expression.split(/( AND | OR |[()])/)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token === ` ${operator} `) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}
