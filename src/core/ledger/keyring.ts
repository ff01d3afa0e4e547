import { type KeyObject, verify } from 'node:crypto';
import { PermitError } from '../model/errors.ts';
import type { StoredRecord } from '../model/record.ts';
import type { SigningKey } from '../policy/trust.ts';
import { keyIdOf, loadPublicKey, type Signer } from './keys.ts';
import { signedBytes, signedPartOf } from './line.ts';
import { UNLISTED_KEY } from './unlisted-key.ts';

/** The policy's keys, by id. */
export type Keyring = ReadonlyMap<string, { key: KeyObject; lastSeq: number }>;

export function makeKeyring(keys: readonly SigningKey[]): Keyring {
  const keyring = new Map<string, { key: KeyObject; lastSeq: number }>();
  for (const { publicKey, lastSeq = Infinity } of keys) {
    const id = keyIdOf(publicKey);
    // A key that is listed twice is retired if either entry says so.
    keyring.set(id, {
      key: loadPublicKey(publicKey),
      lastSeq: Math.min(lastSeq, keyring.get(id)?.lastSeq ?? Infinity),
    });
  }
  return keyring;
}

export function isTrusted(keyring: Keyring, { keyId, seq }: StoredRecord): boolean {
  return seq <= (keyring.get(keyId)?.lastSeq ?? -1);
}

/** Why a record does not count, or undefined when a trusted key signed it. */
export function signatureFault(keyring: Keyring, record: StoredRecord): string | undefined {
  const check = signatureCheck(keyring, record);
  if (typeof check === 'string') return check;
  return verify(null, signedBytes(record), ...check) ? undefined : invalid(record);
}

/** The same from the record's canonical line, on Node's pool of threads, so that many are checked on every core. */
export function signatureFaultInPool(
  keyring: Keyring,
  record: StoredRecord,
  line: string,
): Promise<string | undefined> {
  const check = signatureCheck(keyring, record);
  if (typeof check === 'string') return Promise.resolve(check);
  const signed = signedPartOf(line, record.sig);
  return new Promise((resolve) =>
    verify(null, signed, ...check, (_, valid) => resolve(valid ? undefined : invalid(record))),
  );
}

/** What to verify with, or a fault that shows without verifying. */
function signatureCheck(keyring: Keyring, record: StoredRecord): string | [KeyObject, Buffer] {
  const { seq, keyId, sig } = record;
  const listed = keyring.get(keyId);
  if (!listed) return `record ${seq} is signed by key ${keyId}, ${UNLISTED_KEY}`;
  if (seq > listed.lastSeq) return `record ${seq} is signed by key ${keyId}, which retired at record ${listed.lastSeq}`;
  const signature = Buffer.from(sig, 'base64url');
  // Decoding forgives stray characters, which would let anyone respell a signature and so change the record's hash.
  return signature.toString('base64url') === sig ? [listed.key, signature] : invalid(record);
}

function invalid({ seq }: StoredRecord): string {
  return `the signature of record ${seq} is not valid`;
}

export function requireActiveKey(keyring: Keyring, { keyId, publicKey }: Signer): void {
  const listed = keyring.get(keyId);
  if (!listed) {
    const next = `Add \`- publicKey: ${publicKey}\` under trust.keys on the default branch.`;
    throw new PermitError('KEY_INVALID', `The policy does not list the signing key. ${next}`);
  }
  if (listed.lastSeq !== Infinity) {
    throw new PermitError('KEY_INVALID', `Signing key ${keyId} is retired. Set PERMIT_SIGNING_KEY to the current key.`);
  }
}
