import { messageOf, PermitError } from '../../core/model/errors.ts';
import type { Packages } from '../../core/model/verifier-entry.ts';

/**
 * Imports one of `packages`, or a file inside one. The bundler cannot follow a specifier that is a variable,
 * so the package stays out of every bundle and costs the other commands nothing.
 */
export async function importOnDemand<Module>(specifier: string, packages: Packages): Promise<Module> {
  try {
    return await import(specifier);
  } catch (cause) {
    const isMissing = (cause as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    const fault = isMissing ? 'is not installed' : `does not load (${messageOf(cause).split('\n')[0]})`;
    throw new PermitError('NOT_FOUND', `The package ${specifier} ${fault}. ${howToInstall(packages)}`, { cause });
  }
}

/** As `npm install` takes them. */
export function packageSpecs(packages: Packages): string[] {
  return Object.entries(packages).map(([name, version]) => `${name}@${version}`);
}

/** Beside this file, where Node looks first, whether it is part of the package or a bundle that was copied alone. */
export function howToInstall(packages: Packages): string {
  const prefix = JSON.stringify(import.meta.dirname);
  // Unless saved, one verifier's packages go when another's are installed. In the package, a manifest would shadow ours.
  const save = import.meta.filename.endsWith('.mjs') ? '--save-exact' : '--no-save';
  return `Run: npm install ${save} --ignore-scripts --prefix ${prefix} ${packageSpecs(packages).join(' ')}`;
}
