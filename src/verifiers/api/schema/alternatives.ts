import type { Variant } from '../../../formats/openapi/variants.ts';
import { compareAnnotations } from '../annotations.ts';
import { type Change, change, narrowed, widened } from '../change.ts';
import { compareApplicators, compareItems } from './applicators.ts';
import { compareLimits } from './limits.ts';
import { compareObjects, readProperties } from './objects.ts';
import { joinSteps, type Scope, type Step } from './step.ts';
import { compareValues } from './values.ts';

/** The changes that a step leads to, near enough to choose between two pairings. */
export type Preview = (step: Step) => Change[];

/** Only so many branches, the most alike, are tried as the counterpart of one. */
const MAX_TRIED = 8;
const SCALARS = ['string', 'number', 'integer', 'boolean'];

interface Trial {
  sent: Variant;
  read: Variant;
  step: Step;
  breaking: Change[];
  cost: number;
}

/** Whatever the writer of a message may send must have a counterpart that its reader takes. */
export function compareAlternatives(base: Variant[], head: Variant[], scope: Scope, preview: Preview): Step {
  const isRequest = scope.direction === 'request';
  const [sent, read] = isRequest ? [base, head] : [head, base];
  const stepFor = (from: Variant, to: Variant): Step =>
    isRequest ? compareVariants(from, to, scope) : compareVariants(to, from, scope);
  const [unsent, unread, steps] = [new Set(sent), new Set(read), [] as Step[]];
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

  const evident: ((from: Variant, to: Variant) => boolean)[] = [
    (from, to) => from.type === to.type && sent.concat(read).filter(({ type }) => type === to.type).length === 2,
    (from, to) => from.type === to.type && nameOf(from) !== undefined && nameOf(from) === nameOf(to),
    (from, to) =>
      from.type === to.type && (isRequest ? scope.same(from.parts, to.parts) : scope.same(to.parts, from.parts)),
  ];
  for (const isCounterpart of sent.length > 50 ? evident.slice(1) : evident) {
    for (const from of unsent) {
      const to = [...unread].find((each) => isCounterpart(from, each));
      if (to) take(from, to);
    }
  }
  const wasSplit = (trial: Trial): boolean => isSplitByTag(trial, sent, read);
  for (const trial of [...unsent].flatMap((from) => trials(from, unread)).sort((a, b) => a.cost - b.cost)) {
    if (!unsent.has(trial.sent) || !unread.has(trial.read)) continue;
    const reason = 'an object and a union of its cases are compared, and they may be the same';
    take(
      trial.sent,
      trial.read,
      wasSplit(trial) ? joinSteps([{ changes: [change('unsure', reason, scope.at)] }]) : trial.step,
    );
  }
  for (const from of unsent) {
    const fit = trials(from, read).find(
      (trial) => trial.breaking.length === 0 && (trial.cost === 0 || !areRivals(trial)),
    );
    if (fit) take(from, fit.read, fit.step);
  }
  const [lost, gained] = isRequest ? [unsent, unread] : [unread, unsent];
  return joinSteps([...steps, { changes: describeUnmatched([...lost], [...gained], base, head, scope) }]);
}

function compareVariants(base: Variant, head: Variant, scope: Scope): Step {
  const isList = ({ type }: Variant): boolean => type === 'array';
  const retyped =
    base.type === head.type ? [] : [change('additive', retypedText([base], [head]), typePlace(head, scope))];
  if (isList(head) && SCALARS.includes(base.type)) {
    const items = head.parts.map((part) => part.get('items'));
    return { changes: retyped, descents: [{ label: '[]', base: base.parts, head: items }] };
  }
  const own = ({ parts, branch }: Variant): Variant['parts'] => (branch ? parts.slice(-1) : []);
  return joinSteps([
    { changes: [...retyped, ...compareValues(base, head, scope), ...compareLimits(base, head, scope)] },
    { changes: base.branch && head.branch ? compareAnnotations(own(base), own(head)) : [] },
    base.type === 'object' && head.type === 'object' ? compareObjects(base, head, scope) : {},
    isList(base) && isList(head) ? compareItems(base, head) : {},
    compareApplicators(base, head, scope),
  ]);
}

function covers({ type: read }: Variant, { type: sent }: Variant, { textual, direction }: Scope): boolean {
  if (read === sent || read === 'any' || (read === 'number' && sent === 'integer')) return true;
  // In a query string or form, a number is also a string, and one value is also a list of one.
  return textual && SCALARS.includes(sent) && (read === 'string' || (read === 'array' && direction === 'request'));
}

/** Two objects of a `oneOf` are meant as different things, even where one happens to fit the other's schema. */
function areRivals({ sent, read }: Trial): boolean {
  return [sent, read].every(({ type, branch }) => type === 'object' && branch?.parent?.key === 'oneOf');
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
    [...readProperties(variant)].flatMap(([name, { at }]) => [name, `${name}=${at.read('const') ?? at.read('enum')}`]);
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

function nameOf({ branch }: Variant): string | undefined {
  return branch?.text('$ref');
}

function typePlace({ parts, branch }: Variant, { at }: Scope): Change['at'] {
  return parts.find((part) => part.read('type'))?.get('type') ?? branch ?? at;
}

function retypedText(base: Variant[], head: Variant[]): string {
  const [before, after] = [base, head].map(
    (list) => [...new Set(list.map(({ type }) => type))].join(' or ') || 'nothing',
  );
  return `type changed from ${before} to ${after}`;
}

function describeUnmatched(
  lost: Variant[],
  gained: Variant[],
  base: Variant[],
  head: Variant[],
  scope: Scope,
): Change[] {
  const { direction, at } = scope;
  const isOtherType =
    (others: Variant[]) =>
    (variant: Variant): boolean =>
      variant.type !== 'null' && others.every(({ type }) => type !== variant.type);
  const [lostTypes, gainedTypes] = [lost.filter(isOtherType(head)), gained.filter(isOtherType(base))];
  const branchName = (variant: Variant): string =>
    nameOf(variant)?.split('/').at(-1) ?? variant.branch?.text('title') ?? `of type ${variant.type}`;
  const changes = [
    ...lost
      .filter((each) => !lostTypes.includes(each))
      .map((each) =>
        each.type === 'null'
          ? narrowed(direction, 'no longer nullable', at)
          : narrowed(direction, `alternative ${branchName(each)} removed`, each.branch ?? at),
      ),
    ...gained
      .filter((each) => !gainedTypes.includes(each))
      .map((each) =>
        widened(
          direction,
          each.type === 'null' ? 'became nullable' : `alternative ${branchName(each)} added`,
          each.branch ?? at,
        ),
      ),
  ];
  if (lostTypes.length + gainedTypes.length === 0) return changes;
  const breaks = (direction === 'request' ? lostTypes : gainedTypes).length > 0;
  const place = gainedTypes[0] ? typePlace(gainedTypes[0], scope) : at;
  return [change(breaks ? 'breaking' : 'additive', retypedText(base, head), place), ...changes];
}
