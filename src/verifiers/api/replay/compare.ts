import type { ChangeClass } from '../change.ts';
import { compareShapes, type Difference } from './shape.ts';

export interface Answer {
  status: number;
  mediaType: string;
  /** Undefined when the body is not JSON. */
  json?: unknown;
}

/** One request's answers on one side, round by round. It has none where it needed a value that no response gave. */
export type Answers = readonly (Answer | undefined)[];

/** What a server says of an operation that it does not have. */
const NO_SUCH_OPERATION = [404, 405, 501];

export function compareAnswers(onBase: Answers, onHead: Answers): Difference[] {
  const [base, head] = [
    onBase.filter((answer) => answer !== undefined),
    onHead.filter((answer) => answer !== undefined),
  ];
  if (base.length === 0 || head.length === 0) {
    const reason = `not sent to the ${base.length === 0 ? 'base' : 'head'}: no earlier response had a value that it needs`;
    return [{ class: 'unsure', path: '', reason }];
  }
  const [before, after] = [distinct(base, 'status'), distinct(head, 'status')];
  const bodies = before
    .filter((status) => after.includes(status))
    .flatMap((status) => {
      const withStatus = (answers: Answer[]): Answer[] => answers.filter((answer) => answer.status === status);
      const found = compareBodies(withStatus(base), withStatus(head));
      return found.map((each) => ({ ...each, path: `response ${status} ${each.path}`.trimEnd() }));
    });
  return [...compareStatuses(before, after), ...bodies];
}

function compareStatuses(before: number[], after: number[]): Difference[] {
  if (before.join() === after.join()) return [];
  const reason = `status changed from ${before.join(' or ')} to ${after.join(' or ')}`;
  const classes = new Set(before.flatMap((was) => after.map((is) => (was === is ? 'unsure' : statusClass(was, is)))));
  const [kind = 'unsure'] = classes.size === 1 ? classes : [];
  const varies = before.length > 1 ? ', and varies on the base: have the start command reset the data' : '';
  return [{ class: kind, path: '', reason: `${reason}${varies}` }];
}

/** As in a contract, losing a success breaks a client, and losing an error does not. */
function statusClass(before: number, after: number): ChangeClass {
  if (before < 400 || (before < 500 && after >= 500)) return 'breaking';
  if (before >= 500 || (NO_SUCH_OPERATION.includes(before) && after < 400)) return 'additive';
  // One refusal for another, or one lifted: whether a client relies on it, the answers do not show.
  return 'unsure';
}

function compareBodies(base: Answer[], head: Answer[]): Difference[] {
  const [before, after] = [distinct(base, 'mediaType'), distinct(head, 'mediaType')];
  const bodiesOf = (answers: Answer[]): unknown[][] => answers.map(({ json }) => [json]);
  if (after.every((type) => before.includes(type))) return [...compareShapes(bodiesOf(base), bodiesOf(head))];
  const kind = after.some((type) => before.includes(type)) ? 'unsure' : 'breaking';
  return [
    { class: kind, path: '', reason: `content type changed from ${before.join(' or ')} to ${after.join(' or ')}` },
  ];
}

function distinct<Key extends keyof Answer>(answers: readonly Answer[], key: Key): Answer[Key][] {
  return [...new Set(answers.map((answer) => answer[key]))].sort();
}
