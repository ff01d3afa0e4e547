import { type Command, Option } from '@commander-js/extra-typings';
import { decimal, inSeconds, runningCommand } from '../running/flags.ts';

export default function addCommand(parent: Command): void {
  const shard = new Option('--shard <i/n>', 'try one share of the faults, and write the counts instead of a verdict');
  runningCommand(parent.command('proof'), 'the shell command that runs the tests; exit code 0 is a pass')
    .description('plant small faults in the changed lines, and say whether the tests catch them')
    .option('--fix', 'also check that the tests fail without the product changes')
    .option('--runs <n>', 'how many faults to try, with one test run each (default: 12)', decimal)
    .addOption(shard.conflicts(['combine', 'out']))
    .option('--counts <dir>', 'where --shard writes its file (default: permit-counts)')
    .option('--combine <files...>', 'give the verdict on the files that all the shards wrote')
    .action(async (options) => (await import('./modes.ts')).runProof(inSeconds(options)));
}
