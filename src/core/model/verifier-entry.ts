import type * as z from 'zod';
import type { ClaimCheck } from '../claims/check.ts';

/** Packages that no bundle holds, each with the exact version that `dependencies` in package.json has. */
export type Packages = Readonly<Record<string, string>>;

/** What the rest of the product knows of a verifier. Its folder also holds `command.ts`, `job.ts` and `tools.ts`. */
export interface VerifierEntry<Settings extends z.ZodObject = z.ZodObject> {
  /** Also the name of its folder and of its export. */
  name: string;
  /** Its section of the policy, under `verifiers`. */
  settings: Settings;
  claims: ClaimCheck[];
  /** Words of a branch's name that suggest it. With `^`, only as the first word. */
  branchWords: string[];
  /** `files`: the change alone, so it is run again wherever a claim is judged. `commands`: it runs the change's code. */
  needs: 'files' | 'packages' | 'commands';
  /** Whether these settings have it run on every merge request, unasked. */
  isAlwaysDue?(settings: z.output<Settings>): boolean;
  /** For one that needs `files`: with these settings, its CI job runs the change's code where the files show nothing. */
  alsoRuns?(settings: z.output<Settings>): boolean;
  /** What it loads on demand, and so what a CI job installs for it. */
  packages?: Packages;
}
