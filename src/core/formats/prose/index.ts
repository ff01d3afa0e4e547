import type { Claim } from '../../model/claim.ts';
import { clip } from '../../model/words.ts';
import { parseBlocks } from '../markdown.ts';
import { saysTestsWereAdded } from './added-tests.ts';
import { claimsInClauses } from './clauses.ts';
import { admitsFailure, removesNewTests, takesBack } from './mood.ts';
import { passagesOf } from './passages.ts';
import { MENTION, TEST_MENTION } from './sentences.ts';

export interface Statement extends Claim {
  /** The sentence that was read, less its markup. */
  words: string;
}

const MAX_SENTENCE_CHARACTERS = 600;
/** A template's question, answered with "None". */
const ANSWERED =
  /^\W*(breaking (?:api )?changes|new dependencies|api changes|(?:database )?migrations)\W*none(?:\.?$| [-–—] )/i;

/** What a description or commit message plainly states about its own change, each claim once. */
export function readStatements(markdown: string): Statement[] {
  const blocks = parseBlocks(markdown);
  const passages = blocks ? passagesOf(blocks) : [];
  const found = new Map<string, Statement>();
  for (const { sentences, title, listsWork, parent = '' } of passages) {
    // Under "Added tests for the cart", "All tests pass" speaks of those.
    const isAboutNewTests = saysTestsWereAdded(parent, true);
    for (const [at, sentence] of sentences.entries()) {
      if (sentence.length > MAX_SENTENCE_CHARACTERS || takesBack(sentences[at + 1] ?? '')) continue;
      const words = /^none\b/i.test(sentence)
        ? `${(sentences[at - 1] ?? title).replace(/:$/, '')}: ${sentence}`
        : sentence;
      const claims = claimsInClauses(words.replace(ANSWERED, 'no $1; '));
      if (saysTestsWereAdded(sentence, listsWork)) claims.push({ claim: 'tests_added' });
      for (const claim of claims) {
        if (!found.has(claim.claim) && !(isAboutNewTests && claim.claim === 'tests_pass'))
          found.set(claim.claim, { ...claim, words: clip(words.replaceAll(TEST_MENTION, MENTION), 200) });
      }
    }
  }
  const said = passages.flatMap(({ sentences }) => sentences);
  if (isAboutSomeTests(found.get('tests_pass'), said)) found.delete('tests_pass');
  if (said.some(removesNewTests)) found.delete('tests_added');
  return [...found.values()];
}

/** Elsewhere the text owns up to a failure, or gives the same number for the new tests. */
function isAboutSomeTests(statement: Statement | undefined, sentences: readonly string[]): boolean {
  if (!statement) return false;
  const count = statement.argument;
  const added = count ? new RegExp(`\\b(?:add(?:s|ed)? ${count}|${count} new) `, 'i') : undefined;
  return sentences.some((sentence) => admitsFailure(sentence) || added?.test(sentence));
}
