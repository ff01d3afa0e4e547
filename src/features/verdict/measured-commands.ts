import { type Command, InvalidArgumentError, Option } from '@commander-js/extra-typings';

/** The other ways to run `flaky` than judging a fix, each with the flags that it would have to ignore. */
const MODES: Record<string, string[]> = {
  bisect: ['runs', 'looks', 'maxRuns'],
  shard: ['looks', 'maxRuns', 'out'],
  combine: ['looks', 'maxRuns'],
  quarantined: ['looks', 'maxRuns', 'base'],
  runsNeeded: ['runs', 'maxRuns', 'policy', 'out'],
};

export function addVerdictMeasured(parent: Command): void {
  addFlaky(parent);
  addPerf(parent);
}

function addFlaky(parent: Command): void {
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
    .action(async (options) => (await import('../../verifiers/flaky/modes.ts')).runFlaky(inSeconds(options)));
}

function addPerf(parent: Command): void {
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
      const [{ emitVerdict }, { verdictPerf }] = await Promise.all([
        import('../../verifiers/emit-verdict.ts'),
        import('../../verifiers/perf/run.ts'),
      ]);
      await emitVerdict('perf', options, (context) => verdictPerf(inSeconds(options), context));
    });
}

function measuring(command: Command, whatToRun: string) {
  return command
    .option('--command <cmd>', whatToRun)
    .option('--setup <cmd>', 'a shell command run once in each fresh checkout, such as "npm ci"')
    .option('--repo <dir>', 'the repository (default: the current directory)')
    .option('--base <rev>', 'compare with the merge base of this revision (default: the default branch)')
    .option('--head <rev>', 'the revision to judge (default: the working tree)')
    .option('--policy <file>', "take the settings that no flag gives from here (default: the default branch's policy)")
    .option('--timeout <seconds>', 'the time limit of one run (default: 300)', decimal)
    .option('--setup-timeout <seconds>', 'the time limit of the set-up (default: 1800)', decimal)
    .option('--confidence <level>', 'a wrong PASS is at most 100% minus this likely (default: 95%)', fraction)
    .option('--out <file>', 'write the verdict, with nothing cut, to this file')
    .option('--json', 'print only the verdict, as JSON');
}

function inSeconds<Flags extends { timeout?: number; setupTimeout?: number }>(flags: Flags) {
  return { ...flags, timeoutSeconds: flags.timeout, setupTimeoutSeconds: flags.setupTimeout };
}

function decimal(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

/** A bare 10 is refused: read as 1000%, it would let every slow-down pass. */
function fraction(text: string): number {
  const value = text.endsWith('%') ? Number(`${text.slice(0, -1).trim()}e-2`) : Number(text);
  if (!(value > 0 && value < 1)) throw new InvalidArgumentError('Expected a share below 100%, such as 5% or 0.05.');
  return value;
}
