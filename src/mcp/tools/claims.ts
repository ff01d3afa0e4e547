import * as z from 'zod';
import { CLAIM_NAMES } from '../../core/claims/index.ts';
import { Verification } from '../../core/model/verification.ts';
import { renderVerification } from '../../core/render/terminal.ts';
import { changeInputs, optionalText, READS_FILES, READS_GITLAB, type Tool, tool } from '../../io/mcp-tool.ts';

const answer = (data: Verification): { data: Verification; text: string } => ({
  data,
  text: renderVerification(data, false),
});

export const claimTools: Tool[] = [
  tool({
    name: 'check_claims',
    title: 'Check my claims',
    description: `Checks claims against a local change, before you open or update a merge request. Gives each claim as verified, \
contradicted, stale or unverifiable, and the guards that will call for a person. Runs no tests: a claim about tests, lint, coverage \
or scans stays unverifiable here unless you pass reports. The claims are: ${CLAIM_NAMES.join(', ')}.`,
    annotations: READS_FILES,
    input: z.strictObject({
      claims: optionalText(
        'The description you will send, or its Claims section with the heading, such as "## Claims\\n- only_touches: docs/**". Default: the commit messages.',
      ),
      ...changeInputs,
      reports: optionalText('A directory of test, coverage, lint or security reports for the change.'),
      baseReports: optionalText('A directory of the same reports for the base.'),
    }),
    output: Verification,
    run: async (input) => answer(await (await import('../../features/verify/local.ts')).verifyLocal(input)),
  }),
  tool({
    name: 'verify_merge_request',
    title: 'Verify a merge request',
    description: `Checks a GitLab merge request's claims against its pipeline and diff, and gives the decision with its reasons \
and the next step. It only reads: nothing is posted, approved or recorded.`,
    annotations: READS_GITLAB,
    input: z.strictObject({ url: z.string().describe('Ends in /-/merge_requests/NUMBER.') }),
    output: Verification,
    run: async ({ url }) => answer(await (await import('../../features/verify/request.ts')).verifyRequest(url)),
  }),
];
