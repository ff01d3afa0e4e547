import * as z from 'zod';
import { Level } from '../../core/model/level.ts';
import { renderLevels } from '../../features/ledger/render/levels.ts';
import { optionalText, READS_GITLAB, type Tool, tool } from '../../io/mcp-tool.ts';

const Levels = z.object({
  rows: z.array(
    z.object({
      agent: z.string(),
      category: z.string(),
      level: Level.describe('What applies today: the lower of earned and ceiling.'),
      earned: Level,
      ceiling: Level,
      progress: z.object({ cleanMerges: z.int(), needed: z.int() }).optional().describe('Toward the next level.'),
    }),
  ),
  frozen: z.string().optional().describe('Why nothing may merge.'),
  incident: z.string().optional().describe('Why nothing may merge without a person.'),
  problems: z.array(z.object({ code: z.string(), message: z.string() })).describe('Damage to the ledger.'),
});

export const levelTools: Tool[] = [
  tool({
    name: 'agent_levels',
    title: "An agent's levels",
    description: `Gives the autonomy that an agent has earned in each category of files, from the signed ledger: assisted (a person \
approves each commit), supervised (a person approves once) or hands_off (nobody).`,
    annotations: READS_GITLAB,
    input: z.strictObject({
      agent: optionalText("The agent's name in the policy. Default: every agent."),
      url: optionalText("A GitLab project. Default: the local clone's copy of the ledger, as last fetched."),
      repo: optionalText("A directory in that clone. Default: the server's."),
    }),
    output: Levels,
    async run(input) {
      const data = await (await import('../../features/ledger/levels.ts')).readLevels(input);
      return { data, text: renderLevels(data) };
    },
  }),
];
