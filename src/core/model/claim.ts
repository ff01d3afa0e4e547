/** A claim as it was made. The name may be one that we do not know. */
export interface Claim {
  claim: string;
  argument?: string;
  /** Words after the claim that limit it, such as "except the flaky one". */
  caveat?: string;
}
