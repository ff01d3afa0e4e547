import { type Command, Option } from '@commander-js/extra-typings';
import { decimal, fraction, inSeconds, measuring } from '../running/flags.ts';

/** The other ways to run `flaky` than judging a fix, each with the flags that it would have to ignore. */
const MODES: Record<string, string[]> = {
  bisect: ['runs', 'looks', 'maxRuns'],
  shard: ['looks', 'maxRuns', 'out'],
  combine: ['looks', 'maxRuns'],
  quarantined: ['looks', 'maxRuns', 'base'],
  runsNeeded: ['runs', 'maxRuns', 'policy', 'out'],
};

export default function addCommand(parent: Command): void {
  const mode = <Flags extends string>(flags: Flags, description: string) => {
    const option = new Option(flags, description);
    const { [option.attributeName()]: ignored = [], ...others } = MODES;
    return option.conflicts([...ignored, ...Object.keys(others)]);
  };
  measuring(parent.command('flaky'), 'the shell command that runs the test; exit code 0 is a pass')
    .description('run a test many times on base and head, and say whether its flakiness is fixed')
    .option('--residual-rate <rate>', 'FIXED means head fails less often than this (default: 5%)', fraction)
    .option('--max-runs <n>', 'the most runs a side (default: 300 at a rate of 5%)', decimal)
    .option('--runs <n>', 'use the fixed design: judge the counts after every n runs a side', decimal)
    .option('--looks <n>', 'how many times the fixed design may judge the counts (default: 3)', decimal)
    .addOption(mode('--bisect', 'find the commit between base and head that made the test flaky'))
    .addOption(mode('--shard <i/n>', 'make one share of --runs, and write the counts instead of a verdict'))
    .option('--counts <dir>', 'where --shard writes its file (default: permit-counts)')
    .addOption(mode('--combine <files...>', 'give the verdict on the files that all the shards wrote'))
    .addOption(mode('--quarantined', "measure the policy's quarantined tests, or --command, on head alone"))
    .addOption(mode('--runs-needed', 'only print how many runs --residual-rate and --confidence take'))
    .option('--failures <n>', 'how many of those runs may fail (default: 0)', decimal)
    .action(async (options) => (await import('./modes.ts')).runFlaky(inSeconds(options)));
}
