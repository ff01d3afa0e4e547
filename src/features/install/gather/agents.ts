import { DEVELOPER, OWN_BRANCHES } from '../../../core/model/setup.ts';
import type { Project } from '../../../io/gather/project.ts';
import { eventLog } from '../../../io/gitlab/events.ts';
import { isBot } from '../../../io/gitlab/projects.ts';
import { listMembers, type Member } from '../../../io/gitlab/settings.ts';

const MAX_EVENTS = 1000;
/** GitLab allows 300 in ten minutes. */
const MAX_LOOKUPS = 200;
/** Duo names a flow's account `duo-<flow>-<group>` or `ai-<flow>-<group>`. */
const AGENT_NAME = /^(duo|ai)-|agent|claude|codex|copilot|cursor|devin|gemini|openhands/i;
/** These often run under an ordinary account. */
export const UPDATER_NAME = /renovate|dependabot/i;
const OURS = /^ai-(permit|verdict)-|^permit gate/i;

/** Bots that pushed a working branch lately, or whose name says that they are agents. A group's projects share `bots`, the answers so far. */
export async function findAgents(project: Project, bots = new Map<number, boolean>()): Promise<Member[]> {
  const pushers = new Set<number>();
  let seen = 0;
  for await (const { author_id, push_data } of eventLog(project).read('pushed')) {
    const branch = push_data?.ref_type === 'branch' && push_data.commit_to ? push_data.ref : null;
    if (branch && branch !== project.defaultBranch && !branch.startsWith(OWN_BRANCHES)) pushers.add(author_id);
    if (++seen === MAX_EVENTS) break;
  }
  const isNamed = (pattern: RegExp, { username, name }: Member): boolean =>
    pattern.test(username) || pattern.test(name);
  const members = (await listMembers(project)).filter(
    (member) => member.access_level >= DEVELOPER && !isNamed(OURS, member),
  );
  const candidates = new Set([
    ...members.filter((member) => isNamed(AGENT_NAME, member)),
    ...members.filter(({ id }) => pushers.has(id)),
  ]);
  const agents = new Set(members.filter((member) => isNamed(UPDATER_NAME, member)));
  for (const member of candidates) {
    if (!bots.has(member.id) && bots.size < MAX_LOOKUPS) bots.set(member.id, await isBot(project.gitlab, member));
    if (bots.get(member.id)) agents.add(member);
  }
  return [...agents];
}
