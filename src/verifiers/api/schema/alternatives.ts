import { compareAnnotations } from '../annotations.ts';
import { type Change, change } from '../change.ts';
import type { Place } from '../openapi/place.ts';
import type { Variant } from '../openapi/variants.ts';
import { compareApplicators, compareItems } from './applicators.ts';
import { compareLimits } from './limits.ts';
import { compareObjects, propertiesOf } from './objects.ts';
import { joinSteps, type SchemaScope, type SchemaStep } from './step.ts';
import { describeUnmatched, retypedText, typePlace, variantName } from './unmatched.ts';
import { compareValues } from './values.ts';

/** The changes that a step leads to, near enough to choose between two pairings. */
export type Preview = (step: SchemaStep) => Change[];

/** Only so many branches, the most alike, are tried as the counterpart of one. */
const MAX_TRIED = 8;
const SCALARS = ['string', 'number', 'integer', 'boolean'];

interface Trial {
  sent: Variant;
  read: Variant;
  step: SchemaStep;
  breaking: Change[];
  cost: number;
}

/** Whatever the writer of a message may send must have a counterpart that its reader takes. */
export function compareAlternatives(
  base: Variant[],
  head: Variant[],
  scope: SchemaScope,
  preview: Preview,
): SchemaStep {
  const isRequest = scope.direction === 'request';
  const [sent, read] = isRequest ? [base, head] : [head, base];
  const stepFor = (from: Variant, to: Variant): SchemaStep =>
    isRequest ? compareVariants(from, to, scope) : compareVariants(to, from, scope);
  const [unsent, unread, steps] = [new Set(sent), new Set(read), [] as SchemaStep[]];
  const take = (from: Variant, to: Variant, step = stepFor(from, to)): void => {
    unsent.delete(from);
    unread.delete(to);
    steps.push(step);
  };
  const trials = (from: Variant, candidates: Iterable<Variant>): Trial[] =>
    mostAlike(
      from,
      [...candidates].filter((to) => covers(to, from, scope)),
    ).map((to) => {
      const step = stepFor(from, to);
      const changes = preview(step).filter((each) => each.class !== 'cosmetic');
      const breaking = changes.filter((each) => each.class === 'breaking');
      return { sent: from, read: to, step, breaking, cost: breaking.length * 1000 + changes.length };
    });

  const isAlone = (variant: Variant, side: Variant[]): boolean =>
    side.every((each) => each === variant || each.type !== variant.type);
  for (const from of unsent) {
    const alike = [...unread].filter(({ type }) => type === from.type);
    const to = alike.find(
      (each) =>
        (isAlone(from, sent) && isAlone(each, read)) ||
        (isRequest ? sameRoute(from, each, scope) : sameRoute(each, from, scope)),
    );
    if (to) take(from, to);
  }
  const open = [...unsent].flatMap((from) => trials(from, unread)).sort((a, b) => a.cost - b.cost);
  if (isRequest) steps.push({ changes: findDoubleMatches(open), descents: [] });
  const wasSplit = (trial: Trial): boolean => isSplitByTag(trial, sent, read);
  for (const trial of open) {
    if (!unsent.has(trial.sent) || !unread.has(trial.read)) continue;
    const reason = 'an object and a union of its cases are compared, and they may be the same';
    take(
      trial.sent,
      trial.read,
      wasSplit(trial) ? joinSteps([{ changes: [change('unsure', reason, scope.at)] }]) : trial.step,
    );
  }
  for (const from of unsent) {
    const fit = trials(from, read).find((trial) => trial.breaking.length === 0 && !areRivals(trial));
    if (fit) take(from, fit.read, fit.step);
  }
  const [lost, gained] = isRequest ? [unsent, unread] : [unread, unsent];
  return joinSteps([...steps, { changes: describeUnmatched([...lost], [...gained], base, head, scope) }]);
}

function compareVariants(base: Variant, head: Variant, scope: SchemaScope): SchemaStep {
  const isList = ({ type }: Variant): boolean => type === 'array';
  const retyped =
    base.type === head.type ? [] : [change('additive', retypedText([base], [head]), typePlace(head, scope))];
  if (isList(head) && SCALARS.includes(base.type)) {
    const items = head.parts.map((part) => part.get('items'));
    return { changes: retyped, descents: [{ label: '[]', base: base.parts, head: items }] };
  }
  return joinSteps([
    { changes: [...retyped, ...compareValues(base, head, scope), ...compareLimits(base, head, scope)] },
    { changes: base.route[0] && head.route[0] ? compareAnnotations(base.parts.slice(-1), head.parts.slice(-1)) : [] },
    base.type === 'object' && head.type === 'object' ? compareObjects(base, head, scope) : {},
    isList(base) && isList(head) ? compareItems(base, head) : {},
    compareApplicators(base, head, scope),
  ]);
}

function covers({ type: read }: Variant, { type: sent }: Variant, { textual, direction }: SchemaScope): boolean {
  if (read === sent || read === 'any' || (read === 'number' && sent === 'integer')) return true;
  // In a query string or form, a number is also a string, and one value is also a list of one.
  return textual && SCALARS.includes(sent) && (read === 'string' || (read === 'array' && direction === 'request'));
}

function sameRoute(base: Variant, head: Variant, { same }: SchemaScope): boolean {
  const sameBranch = (branch: Place, index: number): boolean => {
    const [ref, other] = [branch.text('$ref'), head.route.slice(index, index + 1)];
    return ref === undefined ? same([branch], other) : ref === other[0]?.text('$ref');
  };
  return base.route.length === head.route.length && base.route.every(sameBranch);
}

function isInOneOf({ type, route }: Variant): boolean {
  return type === 'object' && route.at(-1)?.parent?.key === 'oneOf';
}

/** Objects that a union names, or keeps apart with `oneOf`, are different things even where one fits the other's schema. */
function areRivals({ sent, read }: Trial): boolean {
  return read.type === 'object' && read.route.length > 0 && (isInOneOf(sent) || variantName(sent) !== undefined);
}

/** `oneOf` refuses what fits two branches, so splitting an object into looser cases can shut out every old request. */
function findDoubleMatches(trials: Trial[]): Change[] {
  const fits = trials.filter(
    ({ sent, read, breaking }) => sent.route.length === 0 && isInOneOf(read) && breaking.length === 0,
  );
  const union = fits[1]?.read.route.at(-1)?.parent;
  if (!union || union.parent?.read('discriminator')) return [];
  return [change('breaking', 'what was valid now fits two branches of oneOf, which allows only one', union)];
}

/** One object with `kind: a or b` and a union of an object per kind allow the same, though no one branch shows it. */
function isSplitByTag({ sent: from, breaking }: Trial, sent: Variant[], read: Variant[]): boolean {
  const objects = (variants: Variant[]): number => variants.filter(({ type }) => type === 'object').length;
  const onlyEnums = breaking.length > 0 && breaking.every(({ at }) => at.key === 'enum' || at.key === 'const');
  return from.type === 'object' && onlyEnums && objects(sent) === 1 && objects(read) > 1;
}

function mostAlike(from: Variant, candidates: Variant[]): Variant[] {
  if (candidates.length <= MAX_TRIED) return candidates;
  const traits = (variant: Variant): string[] =>
    [...propertiesOf(variant)].flatMap(([name, { at }]) => [name, `${name}=${at.read('const') ?? at.read('enum')}`]);
  const own = new Set(traits(from));
  const scored = candidates.map((to) => ({
    to,
    score: traits(to).reduce((sum, trait) => sum + (own.has(trait) ? 1 : -1), 0),
  }));
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_TRIED)
    .map(({ to }) => to);
}
