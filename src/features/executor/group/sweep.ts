import { makeKeyring, requireActiveKey } from '../../../core/ledger/keyring.ts';
import type { Signer } from '../../../core/ledger/keys.ts';
import { digestOf } from '../../../core/model/digest.ts';
import { hasCode, messageOf } from '../../../core/model/errors.ts';
import type { Account } from '../../../core/model/record-bodies.ts';
import { isSamePath, memberAt } from '../../../core/policy/group.ts';
import type { GroupPolicy } from '../../../io/gather/project.ts';
import {
  type GroupProject,
  type GroupRequest,
  isActive,
  listGroupProjects,
  listGroupRequests,
} from '../../../io/gitlab/groups.ts';
import { withToken } from '../../../io/gitlab/projects.ts';
import type { Group } from '../../../io/group/open.ts';
import { clearIfPolicyRefuses, clearUnwatched, type Riders } from '../apply/unwatched.ts';
import type { GroupSweepReport } from '../model.ts';
import { type Board, openBoard } from './board.ts';
import { type SweptMember, sweepMember } from './member.ts';
import { isStillAtRest, readMark } from './rest.ts';

export interface GroupAccess extends Group {
  self: Account;
  /** Unset on a dry run. */
  signer?: Signer;
  rebaseToken?: string;
}

/** One sweep of a group under way. */
export interface GroupSweep extends GroupAccess {
  board: Board;
  all: boolean;
  /** Tells the other shards what this one has found. */
  publish(): Promise<void>;
  /** Sweeps the projects that are still to come. */
  sweepRemaining(): Promise<void>;
}

const LOOKS_AT_ONCE = 5;

/** Sweeps each chosen project in which something has happened. Every false claim is recorded before anything merges. */
export async function sweepGroupOnce(
  access: GroupAccess,
  choose: (now: GroupPolicy) => string[],
  all: boolean,
): Promise<GroupSweepReport> {
  const { path: group, control, signer } = access;
  const board = await openTrustedBoard(access);
  const paths = choose(board.now());
  const report: GroupSweepReport = {
    schema: 'permit-group-sweep/1',
    group,
    dryRun: !signer,
    projects: paths.length,
    sweeps: [],
    failures: [],
    expecting: false,
  };
  const isolated = (project: string, work: () => Promise<unknown>): Promise<unknown> =>
    work().catch((error: unknown) => {
      if (hasCode(error, 'UNAUTHORIZED')) throw error;
      report.failures.push({ project, message: messageOf(error) });
    });

  const queue: SweptMember[] = [];
  const sweep: GroupSweep = {
    ...access,
    board,
    all,
    publish: async () => void (signer && (await isolated(control.path, board.save))),
    async sweepRemaining() {
      for (let member = queue.shift(); member; member = queue.shift()) {
        const next = member;
        await isolated(next.line.path, async () => report.sweeps.push(await sweepMember(sweep, next)));
      }
    },
  };
  const members = await lookAt(sweep, paths, report);
  queue.push(...members.filter((member) => all || !member.isAtRest));
  await sweep.sweepRemaining();

  // A project that was passed early has yet to hear of what later ones found.
  const hasNews = ({ info, line, heard }: SweptMember): boolean => {
    const state = board.stateOf(info.id);
    const hasFailed = report.failures.some(({ project }) => project === line.path);
    return !hasFailed && state !== undefined && heard !== digestOf(board.newsFor(state));
  };
  queue.push(...members.filter(hasNews));
  sweep.all = false;
  await sweep.sweepRemaining();
  await sweep.publish();
  report.sweeps.sort((a, b) => a.project.localeCompare(b.project));
  return { ...report, expecting: report.sweeps.some(({ expecting }) => expecting) };
}

async function openTrustedBoard(access: GroupAccess): Promise<Board> {
  const { path, control, signer } = access;
  if (!signer) return openBoard(control);
  try {
    const board = await openBoard(control);
    requireActiveKey(makeKeyring(board.now().policy.trust.keys), signer);
    return board;
  } catch (error) {
    return clearIfPolicyRefuses(error, ridersOf(access), () => listGroupRequests(control.gitlab, path));
  }
}

function ridersOf({ control, self, rebaseToken }: GroupAccess): Riders {
  return { gitlab: control.gitlab, self, asRebaser: rebaseToken ? withToken(control, rebaseToken).gitlab : undefined };
}

/** No sweep follows the requests of a project that was struck off the list, or renamed, while they rode. */
async function clearUnlisted(
  sweep: GroupSweep,
  projects: readonly GroupProject[],
  requests: readonly GroupRequest[],
  report: GroupSweepReport,
): Promise<void> {
  const { board, signer } = sweep;
  for (const { id, path_with_namespace: project } of signer ? projects : []) {
    if (!board.stateOf(id) || memberAt(board.now().policy, project)) continue;
    const open = requests.filter(({ project_id }) => project_id === id);
    for (const said of await clearUnwatched(ridersOf(sweep), open))
      report.failures.push({ project, message: `The policy no longer lists it. ${said}` });
  }
}

/** A look that fails only means that the project is swept, which names the fault if it lasts. */
async function lookAt(sweep: GroupSweep, paths: readonly string[], report: GroupSweepReport): Promise<SweptMember[]> {
  const { path: group, board } = sweep;
  const { gitlab } = sweep.control;
  const [projects, requests] = await Promise.all([
    listGroupProjects(gitlab, group),
    listGroupRequests(gitlab, group).catch(() => undefined),
  ]);
  await clearUnlisted(sweep, projects, requests ?? [], report);
  const { policy } = board.now();
  const members = paths.flatMap((path): SweptMember[] => {
    const [info, line] = [
      projects.find(({ path_with_namespace }) => isSamePath(path_with_namespace, path)),
      memberAt(policy, path),
    ];
    if (!info)
      report.failures.push({
        project: path,
        message: `${group} has no such project that this token may see. Correct its line in the policy.`,
      });
    return info && line && isActive(info) ? [{ info, line }] : [];
  });
  async function look(member: SweptMember): Promise<void> {
    const project = { gitlab, id: member.info.id };
    const open = requests?.filter(({ project_id }) => project_id === project.id);
    if (!open) return;
    member.mark = await readMark(project, open, policy, member.line);
    const state = board.stateOf(project.id);
    if (!state?.rest || state.rest.mark !== member.mark) return;
    member.heard = state.rest.news;
    member.isAtRest =
      member.heard === digestOf(board.newsFor(state)) && (await isStillAtRest(project, open, state.rest));
  }
  for (let start = 0; start < members.length; start += LOOKS_AT_ONCE)
    await Promise.allSettled(members.slice(start, start + LOOKS_AT_ONCE).map(look));
  return members;
}
