import * as z from 'zod';
import { count } from '../../../core/model/words.ts';
import { overlay } from '../../running/measured-settings.ts';
import { runsNeeded } from '../../statistics/clopper-pearson.ts';
import { claimInWords } from '../result.ts';
import { FlakySettings } from '../settings.ts';

export const RunsQuestion = FlakySettings.pick({ residualRate: true, confidence: true }).extend({
  failures: z.int().min(0).max(10_000).default(0).describe('How many of the runs may fail.'),
  looks: z.int().min(1).max(20).default(1).describe('How many times the counts are judged on the way.'),
});
export type RunsQuestion = z.infer<typeof RunsQuestion>;

export interface RunsNeeded extends RunsQuestion {
  schema: 'permit-runs-needed/1';
  runs: number;
  detail: string;
}

/** The fewest runs that can show a failure rate to be below `residualRate`. Runs nothing and reads no policy. */
export function flakyRunsNeeded(options: Partial<RunsQuestion> = {}): RunsNeeded {
  const question = overlay(RunsQuestion, {}, options);
  const { residualRate, confidence, failures, looks } = question;
  const runs = runsNeeded(residualRate, 1 - (1 - confidence) / looks, failures);
  const seen = `${count(runs, 'run')} with ${failures === 0 ? 'no failure' : count(failures, 'failure')}`;
  const detail = `A failure rate ${claimInWords(question)}${looks > 1 ? ` over ${looks} looks` : ''} takes ${seen}`;
  return { schema: 'permit-runs-needed/1', ...question, runs, detail };
}
