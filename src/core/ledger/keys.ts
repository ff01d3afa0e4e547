import { createPrivateKey, createPublicKey, hash, type KeyObject, randomBytes, sign } from 'node:crypto';
import { PermitError } from '../model/errors.ts';

export interface Signer {
  publicKey: string;
  keyId: string;
  sign(bytes: Uint8Array): string;
}

const PUBLIC_PREFIX = 'ed25519:';
const PRIVATE_PREFIX = 'permit-signing-key:';
const PRIVATE_KEY = new RegExp(`^${PRIVATE_PREFIX}([\\w-]{43})$`);
/** PKCS #8 (RFC 8410) wraps an Ed25519 seed in this fixed header. */
const PKCS8_HEADER = Buffer.from('302e020100300506032b657004220420', 'hex');

/** One line each, in characters that GitLab can mask. */
export function generateKey(): { privateKey: string; publicKey: string } {
  const privateKey = PRIVATE_PREFIX + randomBytes(32).toString('base64url');
  return { privateKey, publicKey: loadSigner(privateKey).publicKey };
}

export function loadSigner(privateKey: string): Signer {
  const text = privateKey.trim();
  const seed = PRIVATE_KEY.exec(text)?.[1];
  if (!seed) {
    const cause = text.startsWith(PUBLIC_PREFIX) ? 'holds a public key' : 'is not a signing key';
    const next = `Set it to the line that starts with ${PRIVATE_PREFIX} from \`permit ledger keygen\`.`;
    throw new PermitError('KEY_INVALID', `PERMIT_SIGNING_KEY ${cause}. ${next}`);
  }
  const der = Buffer.concat([PKCS8_HEADER, Buffer.from(seed, 'base64url')]);
  const key = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
  const publicKey = PUBLIC_PREFIX + createPublicKey(key).export({ format: 'jwk' }).x;
  return { publicKey, keyId: keyIdOf(publicKey), sign: (bytes) => sign(null, bytes, key).toString('base64url') };
}

export function keyIdOf(publicKey: string): string {
  return hash('sha256', Buffer.from(publicKey.slice(PUBLIC_PREFIX.length), 'base64url')).slice(0, 16);
}

export function loadPublicKey(publicKey: string): KeyObject {
  return createPublicKey({
    key: { kty: 'OKP', crv: 'Ed25519', x: publicKey.slice(PUBLIC_PREFIX.length) },
    format: 'jwk',
  });
}
