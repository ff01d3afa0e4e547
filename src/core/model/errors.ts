export type ErrorCode =
  /** A wrong call: a bad flag, revision or path. */
  | 'USAGE'
  /** Input that is malformed, cut off or of an unknown format. */
  | 'UNREADABLE'
  | 'TOO_LARGE'
  | 'POLICY_INVALID'
  | 'SHALLOW_CLONE'
  | 'GIT_FAILED'
  | 'COMMAND_FAILED'
  | 'NETWORK'
  | 'UNAUTHORIZED'
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  | 'GITLAB_FAILED'
  | 'LEDGER_BROKEN'
  | 'KEY_INVALID'
  | 'CANCELLED';

/** Work cannot go on. The code is for programs; the message gives a person the cause and the next step. */
export class PermitError extends Error {
  override readonly name = 'PermitError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is PermitError {
  return error instanceof PermitError && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
