import { PermitError } from '../../core/model/errors.ts';
import { type Verification, verificationExitCode } from '../../core/model/verification.ts';
import { renderVerification } from '../../core/render/terminal.ts';
import { print, printJson, useColour } from '../../io/terminal/output.ts';
import { readInput } from '../../io/terminal/read-input.ts';
import type { VerifyLocalOptions } from './local.ts';

export async function runVerify(
  url: string | undefined,
  { json, ...options }: VerifyLocalOptions & { json?: boolean },
): Promise<void> {
  const verification = url === undefined ? await local(options) : await remote(url, options);
  if (json) printJson(verification);
  else print(renderVerification(verification, useColour()));
  process.exitCode = verificationExitCode(verification);
}

async function local(options: VerifyLocalOptions): Promise<Verification> {
  const { verifyLocal } = await import('./local.ts');
  return verifyLocal({
    ...options,
    inputs: options.claims === undefined || options.claims === '-' ? [] : [options.claims],
    claims: options.claims === undefined ? undefined : await readInput(options.claims),
  });
}

async function remote(url: string, { policy, ...localOnly }: VerifyLocalOptions): Promise<Verification> {
  const [option] = Object.keys(localOnly);
  if (option) {
    const flag = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new PermitError('USAGE', `--${flag} is for a local repository. Leave it out, or leave out the address.`);
  }
  return (await import('./request.ts')).verifyRequest(url, { policy });
}
