import { CATALOG_ITEMS } from '../../../core/model/ai-catalog.ts';
import { readInput } from '../../../io/terminal/read-input.ts';
import { readPackageFile } from '../package-files.ts';
import { lintFlow } from './lint.ts';
import type { FlowLint } from './model.ts';

/** With no files named, checks the flows that this package ships. */
export async function lintFlows(named: readonly string[]): Promise<FlowLint> {
  const [paths, read] =
    named.length > 0 ? [named, readInput] : [CATALOG_ITEMS.map((key) => `flows/${key}.yml`), readPackageFile];
  const files = await Promise.all(paths.map(async (file) => ({ file, findings: lintFlow(await read(file)) })));
  const ok = files.every(({ findings }) => findings.every(({ severity }) => severity === 'warning'));
  return { schema: 'permit-flow-lint/1', ok, files };
}
