import { PermitError } from '../../core/model/errors.ts';
import { ExitCode } from '../../core/model/exit-codes.ts';
import { claimLabel, type Verification, verificationExitCode } from '../../core/model/verification.ts';
import { plainLines } from '../../core/render/plain.ts';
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

/** Standard output holds the section alone, so that it can be appended to a description. */
export async function runClaims({ json, ...options }: VerifyLocalOptions & { json?: boolean }): Promise<void> {
  const found = await (await import('./true-claims.ts')).findTrueClaims(options);
  if (found.section === '') process.exitCode = ExitCode.unsure;
  if (json) return printJson(found);
  process.stdout.write(found.section);
  const leftOut = found.leftOut.map(
    (claim) =>
      `Left out${claim.required ? ', though the policy requires it' : ''}: ${claimLabel(claim)}: ${claim.reason}.`,
  );
  for (const line of [...leftOut, ...found.notices]) process.stderr.write(`${plainLines(line)}\n`);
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
