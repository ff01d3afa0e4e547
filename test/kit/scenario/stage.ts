import type { GitLab } from '../../stand-in/index.ts';
import type { Project, User } from '../../stand-in/state.ts';

/** A user, their username, or their key in `world.users`. */
export type Who = User | string;

/** What every part of a scenario acts on. */
export interface Stage {
  gitlab: GitLab;
  project: Project;
  coverage?: boolean;
  user(who: Who): User;
}
