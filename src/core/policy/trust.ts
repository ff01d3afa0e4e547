import * as z from 'zod';
import { AccountRef, oneOrMany } from './fields.ts';

export const SigningKey = z.strictObject({
  publicKey: z.string().regex(/^ed25519:[\w-]{43}$/, 'expected `ed25519:` and 43 characters of base64url'),
  lastSeq: z.int().min(0).optional().describe('Of a retired key: the last record that it signed.'),
});
export type SigningKey = z.infer<typeof SigningKey>;

export const Trust = z.strictObject({
  keys: z.array(SigningKey).default([]).describe('Only records signed by these count.'),
  flowAccounts: oneOrMany(AccountRef).default([]).describe('Service accounts whose inbox entries are admitted.'),
});
