import { messageOf, PermitError } from '../../core/model/errors.ts';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { plain, plainJson, plainLines } from '../../core/render/plain.ts';

export function print(text: string): void {
  process.stdout.write(plainLines(text.endsWith('\n') ? text : `${text}\n`, useColour()));
}

export function printAside(text: string): void {
  process.stderr.write(`${plainLines(text)}\n`);
}

export function printJson(value: unknown): void {
  print(plainJson(value, 2));
}

export function useColour(): boolean {
  return process.stdout.isTTY === true && process.stdout.hasColors();
}

export function fail(error: unknown): void {
  const known = error instanceof PermitError;
  const message = known ? error.message : `Unexpected failure: ${messageOf(error)}. Please report it as a bug.`;
  process.stderr.write(`permit: ${plain(message)}\n`);
  process.exitCode = known && error.code === 'USAGE' ? ExitCode.usage : ExitCode.broken;
}
