import type { Assertion } from '../../model/outline.ts';

const NUMBER = String.raw`(\d[\d_]*\.?\d*(?:e-?\d+)?|\.\d+)[fdm]?`;
const pattern = (source: string): RegExp => new RegExp(source.replace('#', NUMBER), 'i');
const asIs = (amount: number): number => amount;
const fromDigits = (digits: number): number => 0.5 * 10 ** -digits;

/** How an assertion states its tolerance, and what the number means. */
const STATED: [RegExp, (amount: number) => number][] = [
  [pattern(String.raw`\b(?:rel|rtol|rel_tol|max_relative) ?[=:] ?#`), asIs],
  [pattern(String.raw`\b(?:abs|atol|abs_tol|delta|epsilon|tolerance|absoluteTolerance) ?[=:] ?#`), asIs],
  [pattern(String.raw`\b(?:places|decimal|precision) ?[=:] ?#`), fromDigits],
  [pattern(String.raw`(?:within|offset|withPrecision|withPercentage|plusOrMinus)[( ]#(?![\d.,])`), asIs],
  [pattern(String.raw`toBeCloseTo\(.*, ?(-?\d+)\)$`), fromDigits],
  [pattern(String.raw`(?:AlmostEqual|^Assert\.Equal)\([^,]*(?:\(.*\))?,[^,]*, ?(-?\d+)\)$`), fromDigits],
  [pattern(String.raw`(?:\bapprox|\.closeTo|approximately)\([^()]*, ?#\)`), asIs],
  [
    pattern(
      String.raw`(?:in_?delta|in_?epsilon|WithDelta|assert(?:Array)?Equals|AreEqual)[( ].*,.*, ?#(?:, ?"_")?\)?$`,
    ),
    asIs,
  ],
  // Numbers compared by hand: `abs(got - want) < 0.01`, or in Go, where the condition is the failure, `>`.
  [pattern(String.raw`abs\(.*(?:[<>]=? ?|toBeLessThan\w*\()#`), asIs],
];
const DEFAULTS: [RegExp, number][] = [
  [/toBeCloseTo/, fromDigits(2)],
  [/almost_?equal/i, fromDigits(7)],
  [/approx|allclose|isclose/, 1e-6],
  [/in_(?:delta|epsilon)/, 0.001],
];

/** Whether an assertion about a number now lets it lie further from the expected one. */
export function isMoreTolerant(before: Assertion, after: Assertion): boolean {
  const [was, now] = [tolerancesOf(before.code), tolerancesOf(after.code)];
  const unstated = DEFAULTS.find(([form]) => form.test(before.code))?.[1] ?? 0;
  const widest = (amounts: (number | undefined)[], fallback: number): number => {
    const stated = amounts.filter((amount) => amount !== undefined);
    return stated.length > 0 ? Math.max(...stated) : fallback;
  };
  if (now.some((amount, form) => amount !== undefined && amount > (was[form] ?? Infinity))) return true;
  return (
    widest(now, DEFAULTS.find(([form]) => form.test(after.code))?.[1] ?? 0) > widest(was, unstated) &&
    before.subject === after.subject
  );
}

function tolerancesOf(code: string): (number | undefined)[] {
  return STATED.map(([form, meaning]) => {
    const amount = form.exec(code.slice(0, 400))?.[1];
    return amount === undefined ? undefined : meaning(Number(amount.replaceAll('_', '')));
  });
}
