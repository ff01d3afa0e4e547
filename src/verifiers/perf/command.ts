import { type Command, Option } from '@commander-js/extra-typings';
import { decimal, fraction, inSeconds, measuring } from '../running/flags.ts';

export default function addCommand(parent: Command): void {
  measuring(parent.command('perf'), 'the shell command to measure; it must exit with 0')
    .description('measure a command on base and head, and say whether it got slower')
    .option('--threshold <share>', 'the slow-down that is tolerated (default: 10%)', fraction)
    .option('--runs <n>', 'measured runs a side (default: 20)', decimal)
    .option('--warmup <n>', 'runs a side that are thrown away first (default: 2)', decimal)
    .addOption(
      new Option('--metric <kind>', 'wall time, or a number that the command prints').choices([
        'time',
        'output',
      ] as const),
    )
    .option('--pattern <regex>', 'its one group is the number (default: the only number on the last line)')
    .option('--higher-is-better', 'the printed number is a rate, such as requests a second')
    .action(async (options) => {
      const [{ emitVerdict }, { verdictPerf }] = await Promise.all([import('../emit-verdict.ts'), import('./run.ts')]);
      await emitVerdict('perf', options, (context) => verdictPerf(inSeconds(options), context));
    });
}
