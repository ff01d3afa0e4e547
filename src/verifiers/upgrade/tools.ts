import * as z from 'zod';
import { changeInputs, DOWNLOADS_PACKAGES, optionalText, type Tool } from '../../io/mcp-tool.ts';
import { overridesOf, verifierTool } from '../tool.ts';
import { UpgradeSettings } from './settings.ts';

export default [
  verifierTool('upgrade', {
    name: 'verify_upgrade',
    title: 'Check a dependency upgrade (downloads packages)',
    description: `Finds the lines that break with a new version of an npm dependency. DOWNLOADS both versions with npm from the \
project's registry. It installs nothing and runs none of their code. Behind the claim upgrade_safe.`,
    annotations: DOWNLOADS_PACKAGES,
    input: z.strictObject({
      package: optionalText('The one package to judge. Default: every dependency that the change upgrades.'),
      from: optionalText('With package and to: the exact version that the code was written for.'),
      to: optionalText('The exact version to judge, whether or not it is installed.'),
      outdated: z.boolean().optional().describe('Judge each outdated direct dependency against its latest version.'),
      ...changeInputs,
      ...overridesOf(UpgradeSettings),
    }),
    run: async (input, context) => (await import('./run.ts')).verdictUpgrade(input, context),
  }),
] satisfies Tool[];
