import type * as z from 'zod';
import type { ClaimCheck } from '../claims/check.ts';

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
}
