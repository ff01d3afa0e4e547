import { verify } from 'node:crypto';
import * as z from 'zod';
import { readJsonAs } from '../../../core/formats/json.ts';
import { makeKeyring } from '../../../core/ledger/keyring.ts';
import type { Signer } from '../../../core/ledger/keys.ts';
import type { SigningKey } from '../../../core/policy/trust.ts';
import { Bookmarks } from './model.ts';

const Signed = z.object({ keyId: z.string(), sig: z.string(), payload: z.string() });

/** The prefix keeps this signature from ever passing for a record's. */
function signedBytes(payload: string): Buffer {
  return Buffer.from(`permit-bookmarks/1\n${payload}`);
}

export function signBookmarks(bookmarks: Bookmarks, signer: Signer): string {
  const payload = JSON.stringify(bookmarks);
  return JSON.stringify({ keyId: signer.keyId, sig: signer.sign(signedBytes(payload)), payload });
}

/** Their branch is unprotected, and forged ones could hide a merge request. Undefined unless a current key signed them. */
export function openBookmarks(
  text: string | undefined,
  keys: readonly SigningKey[],
  project: number,
): Bookmarks | undefined {
  const signed = readJsonAs(Signed, text);
  const listed = signed && makeKeyring(keys).get(signed.keyId);
  if (!signed || listed?.lastSeq !== Infinity) return undefined;
  if (!verify(null, signedBytes(signed.payload), listed.key, Buffer.from(signed.sig, 'base64url'))) return undefined;
  const bookmarks = readJsonAs(Bookmarks, signed.payload);
  return bookmarks?.project === project ? bookmarks : undefined;
}
