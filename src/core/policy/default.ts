import { Policy } from './schema.ts';

export const POLICY_PATHS = ['.permit/policy.yml', '.permit/policy.yaml', '.permit/policy.json'];

export function defaultPolicy(): Policy {
  return Policy.parse({});
}
