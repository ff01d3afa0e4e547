import { PermitError } from '../../model/errors.ts';

/** GitLab itself takes 30 MB a JUnit file and 100 MB a job. */
const MAX_MEGABYTES = 200;
/** Real reports and lockfiles nest about twenty deep. */
const MAX_DEPTH = 200;

export function checkSize(text: string, megabytes = MAX_MEGABYTES): void {
  if (text.length > megabytes * 1024 * 1024) {
    throw new PermitError('TOO_LARGE', `The file is over the limit of ${megabytes} MB. Split it.`);
  }
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) {
    throw new PermitError(
      'TOO_LARGE',
      `The file nests deeper than the limit of ${MAX_DEPTH} levels. Check what wrote it.`,
    );
  }
}
