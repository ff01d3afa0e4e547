import { existsSync } from 'node:fs';
import { readText } from '../../src/io/system/files.ts';

/** Text that the engine wrote to a file for a step. There is none if the project's context exclusions match the name. */
export function readHandover(file: string): Promise<string | undefined> {
  return existsSync(file) ? readText(file) : Promise.resolve(undefined);
}

export function whyNoHandover(file: string): string {
  return `the flow could not write its file ${file}. If the project's GitLab Duo context exclusions match that name, add !${file} as the last of them`;
}
