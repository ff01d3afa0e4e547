import * as z from 'zod';
import { oneOrMany } from './fields.ts';
import { SigningKey } from './trust.ts';

/** A group's control project is found by this name. */
export const CONTROL_NAME = 'permit-control';

/** Sections that speak of the installation, so a project's own policy never sets them. */
export const GROUP_ONLY = ['version', 'group', 'trust', 'ledger', 'executor', 'dashboard'];

const Path = z.string().regex(/^\w[\w.-]*(\/\.?\w[\w.-]*)+$/, "expected a project's path, such as acme/shop");

const RetiredKey = SigningKey.extend({
  lastSeq: z.int().min(-1).describe('The last record that it signed; -1 for none.'),
});

const GroupMember = z.strictObject({
  path: Path,
  keys: z.array(RetiredKey).optional().describe('The retired keys of its time alone.'),
  ledger: Path.optional().describe('The project that holds its ledger. Unset: itself.'),
});
export type GroupMember = z.infer<typeof GroupMember>;

export const GroupSettings = z.strictObject({
  projects: z
    .array(
      z.union(
        [Path, GroupMember],
        "expected a project's path, such as acme/shop, or `path` with `keys` that have a `lastSeq`",
      ),
    )
    .default([]),
  mayLoosen: oneOrMany(z.string().min(1))
    .default([])
    .describe("Sections or keys, such as jobs or merge.maxLines, that a project's own policy may set as it likes."),
  shards: z.int().min(1).max(50).default(1).describe('How many parallel jobs share the projects.'),
});
type Grouped = { group?: z.infer<typeof GroupSettings> };

export function membersOf({ group }: Grouped): GroupMember[] {
  return (group?.projects ?? []).map((line) => (typeof line === 'string' ? { path: line } : line));
}

export function isSamePath(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export function memberAt(policy: Grouped, path: string): GroupMember | undefined {
  return membersOf(policy).find((member) => isSamePath(member.path, path));
}

/** Its own policy lists a current key that its line has not retired, so it has an executor of its own. */
export function hasOwnExecutor(own: { trust: { keys: SigningKey[] } }, line?: GroupMember): boolean {
  return own.trust.keys.some(
    ({ publicKey, lastSeq }) => lastSeq === undefined && !line?.keys?.some((key) => key.publicKey === publicKey),
  );
}

/** The last record of a project's time alone; -1 if there is none. */
export function lastSeqAlone({ keys = [] }: GroupMember): number {
  return Math.max(-1, ...keys.map(({ lastSeq }) => lastSeq));
}
