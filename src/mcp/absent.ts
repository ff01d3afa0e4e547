import { PermitError } from '../core/model/errors.ts';

/** Takes the place of server.ts in the one-file bundle, which every CI job parses in full. */
export function serve(): never {
  throw new PermitError('NOT_FOUND', 'This command needs the whole permit-gate package, not the one-file bundle.');
}
