export const ExitCode = { ok: 0, usage: 1, failed: 2, unsure: 3, broken: 5, guarded: 6 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];
