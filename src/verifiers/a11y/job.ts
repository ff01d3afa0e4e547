import { lacksCommand, type VerifierJob } from '../job.ts';
import { verdictA11y } from './run.ts';

export default {
  async run(job, context) {
    const { start, dir } = job.options.policy.verifiers.a11y;
    return start || dir ? verdictA11y({ ...job.options, pictures: true }, context) : lacksCommand('a11y', job, 'start');
  },
} satisfies VerifierJob;
