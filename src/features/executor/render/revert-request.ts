import type { Job } from '../../../core/model/pipeline.ts';
import type { LedgerRecord } from '../../../core/model/record.ts';
import { code, link } from '../../../core/render/markdown.ts';

export function renderRevertRequest(
  { body: { mr, commit, target } }: LedgerRecord<'merge'>,
  jobs: readonly Job[],
  demotion?: LedgerRecord<'breakage'>,
): { title: string; message: string; description: string } {
  const title = `Revert !${mr}, after which the pipeline failed`;
  const named = `This reverts commit ${commit}.`;
  const description = [
    `!${mr} merged hands-off. These jobs passed on ${code(target)} before it, and failed twice with it:`,
    jobs.map(({ name, url }) => `- ${link(name, url)}`).join('\n'),
    'Merge this to take the change back, or close it and mend the branch another way. Permit Gate never merges it, and merges nothing else without a person until the branch is green.',
    demotion
      ? `The agent is demoted to \`assisted\` in the categories that it touched. If that is wrong, a Maintainer can withdraw it with \`permit pardon --record ${demotion.seq}\`.`
      : 'The cause may lie outside the change, as with an outage, so the agent keeps its level. Merging this demotes it.',
    named,
  ];
  return { title, message: `${title}\n\n${named}\n`, description: description.join('\n\n') };
}
