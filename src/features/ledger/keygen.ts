import { generateKey, keyIdOf } from '../../core/ledger/keys.ts';

export interface NewKey {
  schema: 'permit-key/1';
  privateKey: string;
  publicKey: string;
  keyId: string;
}

export function ledgerKeygen(): NewKey {
  const key = generateKey();
  return { schema: 'permit-key/1', ...key, keyId: keyIdOf(key.publicKey) };
}
