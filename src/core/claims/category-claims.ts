import { globMatcher } from '../formats/globs.ts';
import { changedInPipeline } from '../guards/evidence-changed.ts';
import { touchedPaths } from '../model/change.ts';
import type { Pointer } from '../model/verification.ts';
import { count } from '../model/words.ts';
import { categoryMatcher } from '../policy/categories.ts';
import { isDoubtful } from '../policy/path-rules.ts';
import {
  type ClaimCheck,
  contradicted,
  type Facts,
  NOTHING_CHANGED,
  type Ruling,
  unverifiable,
  verified,
} from './check.ts';
import { editsCommentsOnly } from './comments-only.ts';

export const noMigrations: ClaimCheck = {
  name: 'no_migrations',
  guide: 'no database migration changed',
  judge: (facts) => judgePaths(facts, 'migrations', 'none'),
};
export const noCiChange: ClaimCheck = {
  name: 'no_ci_change',
  guide: 'no CI file changed',
  judge: judgeCi,
};
export const docsOnly: ClaimCheck = {
  name: 'docs_only',
  guide: 'every changed file is documentation (AGENTS.md is not)',
  judge: (facts) => judgePaths(facts, 'docs', 'all'),
};

/** A script that the pipeline runs is CI to some people and not to others. */
function judgeCi(facts: Facts): Ruling {
  const ruling = judgePaths(facts, 'ci', 'none');
  if (ruling.verdict !== 'verified') return ruling;
  const { changes, pipelineFiles } = facts;
  const pointers = changes.flatMap((change): Pointer[] => {
    const use = pipelineFiles?.uses.get(change.oldPath) ?? pipelineFiles?.uses.get(change.path);
    const counts = use && (use.kind === 'whole' || changedInPipeline(change, facts).length > 0);
    return counts ? [{ message: `${use.by} uses it`, file: change.path }] : [];
  });
  if (pointers.length > 0)
    return unverifiable('the pipeline uses these, and people would differ on whether they count as ci', pointers);
  return pipelineFiles?.gap ? unverifiable(pipelineFiles.gap) : ruling;
}

function judgePaths(
  { changes, categoryOf, policy }: Facts,
  category: 'migrations' | 'ci' | 'docs',
  claimed: 'all' | 'none',
): Ruling {
  const paths = touchedPaths(changes);
  if (paths.length === 0) return NOTHING_CHANGED;
  const against = paths.filter((path) => (categoryOf(path) === category) !== (claimed === 'all'));
  if (against.length === 0) return verified(`${count(paths.length, 'changed path')}, ${claimed} in ${category}`);

  const { paths: added = [], exclude = [] } = policy.categories[category] ?? {};
  const settledByPolicy = globMatcher([...added, ...exclude]);
  // A page in a project's own category, such as billing/README.md, is a page all the same.
  const isShadowed = claimed === 'all' ? categoryMatcher(policy, category) : () => false;
  const commented = new Set(category === 'docs' ? changes.filter(editsCommentsOnly).map(({ path }) => path) : []);
  const certain = against.filter(
    (path) => !isShadowed(path) && !commented.has(path) && (settledByPolicy(path) || !isDoubtful(category, path)),
  );
  const pointer = (file: string): Pointer => ({
    message: commented.has(file) ? 'only comments changed' : `counts as ${categoryOf(file)}`,
    file,
  });
  if (certain.length === 0)
    return unverifiable(`people would differ on whether these count as ${category}`, against.map(pointer));
  return contradicted(
    `${count(certain.length, 'changed path is', 'changed paths are')} ${claimed === 'all' ? 'outside' : 'in'} ${category}`,
    certain.map(pointer),
  );
}
