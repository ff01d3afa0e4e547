import {
  type ClaimCheck,
  contradicted,
  type Facts,
  lacking,
  NOTHING_CHANGED,
  type Ruling,
  unverifiable,
  verified,
} from '../../core/claims/check.ts';
import { verdictPointers } from '../../core/claims/verifier-claims.ts';
import { touchedPaths } from '../../core/model/change.ts';
import { isPresent } from '../../core/model/evidence.ts';
import { count } from '../../core/model/words.ts';
import { categoryMatcher } from '../../core/policy/categories.ts';

export const noApiChange: ClaimCheck = {
  name: 'no_api_change',
  guide:
    'the OpenAPI contract is the same on the wire; with no contract, replayed requests get the same answers, or no API code changed',
  verifier: 'api',
  judge: (facts) => judgeApi(facts, ['breaking', 'additive'], 'change on the wire'),
};
export const noBreakingApiChange: ClaimCheck = {
  name: 'no_breaking_api_change',
  guide: 'the OpenAPI contract, or the answers to replayed requests, only gain things that break no client',
  verifier: 'api',
  judge: (facts) => judgeApi(facts, ['breaking'], 'breaking change'),
};

const BY_DATA = "a replay's answers also depend on the data";

function judgeApi(facts: Facts, classes: readonly unknown[], noun: string): Ruling {
  if (facts.changes.length === 0) return NOTHING_CHANGED;
  const found = facts.verdicts.api;
  if (!found) return unverifiable('the api verifier gave no verdict for this commit');
  if (!isPresent(found)) return found.state === 'missing' ? withoutContract(facts) : lacking(found);

  const { outcome, detail, evidence, replayed } = found.value;
  const isReplay = typeof replayed === 'number';
  const subject = isReplay ? `the replay of ${count(replayed, 'request')} shows` : 'the contract has';
  const against = evidence.filter((entry) => classes.includes(entry.class));
  if (outcome !== 'BROKEN' && against.length > 0) {
    return contradicted(
      `${subject} ${count(against.length, noun, noun.replace('change', 'changes'))}`,
      verdictPointers(found, against),
      isReplay ? BY_DATA : undefined,
    );
  }
  if (outcome !== 'PASS') return unverifiable(`${outcome}: ${detail}`, verdictPointers(found, evidence));
  const unchecked = isReplay ? 'other requests were' : 'whether the code keeps to it was';
  return verified(`${subject} no ${noun}; ${unchecked} not checked`, verdictPointers(found, evidence));
}

function withoutContract({ changes, policy, categoryOf }: Facts): Ruling {
  // `api/login.py` belongs to auth, which is tried first, and is API code all the same.
  const isApi = categoryMatcher(policy, 'api');
  const paths = touchedPaths(changes).filter((path) => isApi(path) && !['docs', 'tests'].includes(categoryOf(path)));
  if (paths.length === 0) return verified('there is no OpenAPI contract, and no API code changed');
  return unverifiable(
    'API code changed, and there is no OpenAPI contract to compare',
    paths.map((file) => ({ message: 'API code', file })),
  );
}
