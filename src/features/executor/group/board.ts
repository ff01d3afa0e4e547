import { isDeepStrictEqual } from 'node:util';
import { type GroupNews, newsFor } from '../../../core/group/relay.ts';
import { type MemberState, memberFile } from '../../../core/group/state.ts';
import type { Project } from '../../../io/gather/project.ts';
import { fetchGroup, type GroupNow, saveGroupFiles } from '../../../io/group/store.ts';

/** The group's state as one sweep knows it: what the control project holds, under what this sweep has found since. */
export interface Board {
  now(): GroupNow;
  refresh(): Promise<GroupNow>;
  stateOf(project: number): MemberState | undefined;
  newsFor(member: MemberState): GroupNews;
  /** True if a false claim was found or withdrawn, which the other shards should hear at once. */
  post(member: MemberState): boolean;
  save(): Promise<void>;
}

export async function openBoard(control: Project): Promise<Board> {
  let fetched = await fetchGroup(control);
  const posted = new Map<number, MemberState>();
  const unsaved = new Set<number>();
  const stateOf = (id: number): MemberState | undefined =>
    posted.get(id) ?? fetched.members.find(({ project }) => project === id);
  const now = (): GroupNow => ({
    ...fetched,
    members: [...fetched.members.filter(({ project }) => !posted.has(project)), ...posted.values()],
  });
  return {
    now,
    stateOf,
    newsFor: (member) => newsFor(now(), fetched.policy, member),
    async refresh() {
      fetched = await fetchGroup(control);
      return now();
    },
    post(given) {
      const member: MemberState = JSON.parse(JSON.stringify(given));
      const last = stateOf(member.project);
      if (!isDeepStrictEqual(member, last)) unsaved.add(member.project);
      posted.set(member.project, member);
      return !isDeepStrictEqual(member.falseClaims, last?.falseClaims ?? []);
    },
    async save() {
      if (unsaved.size === 0) return;
      const files = Object.fromEntries([...unsaved].map((project) => [memberFile(project), posted.get(project)]));
      await saveGroupFiles(control, files, 'Note what the projects mean for each other');
      unsaved.clear();
    },
  };
}
