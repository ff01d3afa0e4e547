import { randomUUID } from 'node:crypto';
import { inForce } from '../../core/ledger/fold.ts';
import { standingContradictions } from '../../core/ledger/levels.ts';
import { PermitError } from '../../core/model/errors.ts';
import type { Order } from '../../core/model/inbox.ts';
import type { Approver } from '../../core/model/request.ts';
import { categoryNames } from '../../core/policy/categories.ts';
import type { Policy } from '../../core/policy/schema.ts';
import { fetchPolicy, type Project, withProject } from '../../io/gather/project.ts';
import { hasMergeTrains } from '../../io/gitlab/merging.ts';
import { currentUser, lookUpMember } from '../../io/gitlab/projects.ts';
import { submitToInbox } from '../../io/inbox/submit.ts';
import { fetchRecords } from '../../io/ledger/of-project.ts';
import { clearTrains } from './apply/train.ts';
import { pardonable, whyNotOrderedBy } from './decide/inbox.ts';
import { type ExecutorOptions, projectAddress } from './open.ts';

export interface OrderOptions extends ExecutorOptions {
  reason: string;
}

export interface OrderReport {
  schema: 'permit-order/1';
  order: Order;
  /** The inbox branch that holds it until the executor's next run. Unset on a dry run. */
  branch?: string;
  /** The merge requests that it took off a merge train at once. */
  leftTrain?: number[];
}

export function revoke(
  agent: string,
  { categories, ...options }: OrderOptions & { categories?: string[] },
): Promise<OrderReport> {
  return give(options, async (_project, policy) => {
    requireKnown([agent], Object.keys(policy.agents), 'agent');
    requireKnown(categories ?? [], categoryNames(policy), 'category');
    return { type: 'revoke', agent, categories, reason: options.reason };
  });
}

export function pardon({
  mr,
  records: named = [],
  ...options
}: OrderOptions & { mr?: number; records?: number[] }): Promise<OrderReport> {
  if (mr === undefined && named.length === 0)
    throw new PermitError('USAGE', 'Nothing is named to pardon. Pass --mr NUMBER or --record SEQ.');
  return give(options, async (project, policy) => {
    const { records } = await fetchRecords(project, policy);
    const standing = new Set(pardonable(inForce(records)).map(({ seq }) => seq));
    const withdraws = [
      ...new Set([...named, ...(mr === undefined ? [] : standingContradictions(records, mr).map(({ seq }) => seq))]),
    ];
    const wrong = withdraws.find((seq) => !standing.has(seq));
    if (wrong !== undefined || withdraws.length === 0) {
      const what =
        wrong === undefined
          ? `!${mr} has no standing contradiction`
          : `Record ${wrong} is no standing contradiction, revert or revocation`;
      throw new PermitError('USAGE', `${what}. See \`permit ledger log\`.`);
    }
    return { type: 'pardon', withdraws, reason: options.reason };
  });
}

export function freeze({ lift = false, ...options }: OrderOptions & { lift?: boolean }): Promise<OrderReport> {
  return give(options, async () => ({ type: 'freeze', lifted: lift, reason: options.reason }));
}

function requireKnown(names: readonly string[], known: readonly string[], what: string): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new PermitError('USAGE', `The policy has no ${what} ${unknown}. It has: ${known.join(', ') || 'none'}.`);
}

export function requireReason(reason: string): void {
  if (reason.trim() === '' || reason.length > 1000)
    throw new PermitError('USAGE', '--reason takes 1 to 1,000 characters.');
}

/** The executor checks the pusher's role for itself. Checking it here too spares a silent refusal later. */
export function requireEntitled(member: Approver, type: Order['type'], policy: Policy): void {
  const refusal = whyNotOrderedBy(member, type, policy);
  if (refusal)
    throw new PermitError(
      'FORBIDDEN',
      `The executor would not admit this: ${refusal}. Use the token of a person who is a Maintainer.`,
    );
}

async function give(
  options: OrderOptions,
  compose: (project: Project, policy: Policy) => Promise<Order>,
): Promise<OrderReport> {
  requireReason(options.reason);
  return withProject(projectAddress(options), options.env ?? process.env, async (project) => {
    const { policy } = await fetchPolicy(project);
    const order = await compose(project, policy);
    requireEntitled(await lookUpMember(project, await currentUser(project.gitlab)), order.type, policy);
    const submitted = options.dryRun ? undefined : await submitToInbox(project, { ...order, nonce: randomUUID() });
    const leftTrain = submitted && (await stopTrainsFor(order, project, policy));
    return { schema: 'permit-order/1', order, branch: submitted?.branch, leftTrain };
  });
}

/** The executor's next run may be an hour away, and a train would merge meanwhile. */
async function stopTrainsFor(order: Order, project: Project, policy: Policy): Promise<number[] | undefined> {
  const stops = order.type === 'revoke' || (order.type === 'freeze' && !order.lifted);
  if (!stops || !(await hasMergeTrains(project))) return undefined;
  const { records } = await fetchRecords(project, policy);
  return clearTrains(project, records, ({ body }) => order.type !== 'revoke' || body.agent === order.agent);
}
