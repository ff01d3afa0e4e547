import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isInlineTest } from '../../core/coverage/code-changes.ts';
import { type FileChange, touchedPaths } from '../../core/model/change.ts';
import { hasCode } from '../../core/model/errors.ts';
import type { Outline } from '../../core/model/outline.ts';
import type { RunContext } from '../../core/model/verdict.ts';
import { grammarOf } from '../../core/syntax/languages/index.ts';
import type { Range } from '../../io/git/range.ts';
import { type Preparation, withWorkspace } from '../running/workspace.ts';
import type { FixFinding } from './claims.ts';
import { failedBeforeTests, outputOf } from './output.ts';
import type { PassingHead } from './trials.ts';

/** Runs the head's tests on the base's product, in a checkout of its own, since the set-up may build the product. */
export async function tryWithoutFix(
  { repo, base, head, tree }: Range,
  product: readonly FileChange[],
  { command, usual, timeoutSeconds }: PassingHead,
  preparation: Preparation,
  context: RunContext,
): Promise<FixFinding> {
  const files = touchedPaths(product);
  const revision = { commit: head, tree, except: { commit: base, paths: files } };
  const where = { repo, name: 'head without its product changes', ...revision };
  try {
    return await withWorkspace(where, preparation, context, async (workspace) => {
      for (const change of product) {
        const text = withHeadTests(change);
        if (text !== undefined) await writeFile(join(workspace.dir, change.oldPath), text);
      }
      const run = await workspace.run(command, { timeoutSeconds });
      if (run.exitCode === 0) return 'refuted';
      const tables = files.flatMap((file) => grammarOf(file)?.language.faults ?? []);
      const failure = { run, output: outputOf(workspace), usual, tables, files: [], dir: workspace.dir };
      return !run.timedOut && failedBeforeTests(failure) ? 'unclear' : 'proven';
    });
  } catch (error) {
    if (hasCode(error, 'COMMAND_FAILED')) return 'unclear';
    throw error;
  }
}

/** Where tests stand in the file that they test: the base's code with the head's tests. */
function withHeadTests({ before, after, syntax }: FileChange): string | undefined {
  if (!syntax?.before || !syntax.after?.inlineTests.length) return undefined;
  const linesOf = (text: string | undefined, outline: Outline, inTests: boolean): string[] =>
    (text ?? '').split('\n').filter((_, index) => isInlineTest(outline, index + 1) === inTests);
  return [...linesOf(before, syntax.before, false), ...linesOf(after, syntax.after, true), ''].join('\n');
}
