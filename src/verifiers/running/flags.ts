import { type Command, InvalidArgumentError, type OptionValues } from '@commander-js/extra-typings';

/** The flags of a verifier that runs a command on base and head. */
export function runningCommand(command: Command, whatToRun: string) {
  return onBothSides(command.option('--command <cmd>', whatToRun), 'one run (default: 300)');
}

/** The same, for one that starts the application. */
export function startingCommand<Args extends unknown[]>(command: Command<Args>, step: string) {
  const starting = command
    .option('--start <cmd>', 'the shell command that serves the application on the port in $PORT')
    .option('--start-timeout <seconds>', 'the time that it has to give its first answer (default: 60)', decimal);
  return onBothSides(starting, `one ${step} (default: 30)`);
}

function onBothSides<Args extends unknown[], Flags extends OptionValues>(command: Command<Args, Flags>, timed: string) {
  return command
    .option('--setup <cmd>', 'a shell command run once in each fresh checkout, such as "npm ci"')
    .option('--repo <dir>', 'the repository (default: the current directory)')
    .option('--base <rev>', 'compare with the merge base of this revision (default: the default branch)')
    .option('--head <rev>', 'the revision to judge (default: the working tree)')
    .option('--policy <file>', "take the settings that no flag gives from here (default: the default branch's policy)")
    .option('--timeout <seconds>', `the time limit of ${timed}`, decimal)
    .option('--setup-timeout <seconds>', 'the time limit of the set-up (default: 1800)', decimal)
    .option('--out <file>', 'write the verdict, with nothing cut, to this file')
    .option('--json', 'print only the verdict, as JSON');
}

/** The same, for one that judges by statistics. */
export function measuring(command: Command, whatToRun: string) {
  return runningCommand(command, whatToRun).option(
    '--confidence <level>',
    'a wrong PASS is at most 100% minus this likely (default: 95%)',
    fraction,
  );
}

export function inSeconds<Flags extends { timeout?: number; setupTimeout?: number; startTimeout?: number }>(
  flags: Flags,
) {
  const { timeout, setupTimeout, startTimeout } = flags;
  return { ...flags, timeoutSeconds: timeout, setupTimeoutSeconds: setupTimeout, startTimeoutSeconds: startTimeout };
}

export function decimal(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Expected a number.');
  return Number(text);
}

/** A bare 10 is refused: read as 1000%, it would let every slow-down pass. */
export function fraction(text: string): number {
  const value = text.endsWith('%') ? Number(`${text.slice(0, -1).trim()}e-2`) : Number(text);
  if (!(value > 0 && value < 1)) throw new InvalidArgumentError('Expected a share below 100%, such as 5% or 0.05.');
  return value;
}
