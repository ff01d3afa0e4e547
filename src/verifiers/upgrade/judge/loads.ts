import type TS from 'typescript';
import { descendants, ts } from '../compiler.ts';
import { firstOutside, type NodeRange } from '../project/node-range.ts';
import { breaks, type UpgradeProblem } from '../types.ts';
import type { UseOf } from '../uses/use.ts';
import type { Versions } from './version.ts';

const REQUIRE_ESM = '^20.19.0 || >=22.12.0';

/** Whether an import still resolves, and can still be loaded the way the project loads it. */
export function judgeLoad(use: UseOf<'load'>, versions: Versions, node: NodeRange): UpgradeProblem | undefined {
  const { before, after } = versions;
  const { load } = use;
  const [was, is] = [before.modules.entry(load), after.modules.entry(load)];
  const gone = load.typeOnly || !was ? before.declared.hasModule(use) && !after.declared.hasModule(use) && !is : !is;
  if (gone) {
    if (load.specifier !== after.modules.side.name) {
      return breaks('deep-import', `${load.specifier} no longer resolves in ${after.number}`);
    }
    const canImport = after.modules.entry({ ...load, mode: 'import' }) !== undefined;
    if (canImport) return breaks('require-esm', `${load.specifier} ${after.number} can be imported, but not required`);
    return breaks('removed-export', `${load.specifier} ${after.number} has no main entry`);
  }
  if (!is || !requiresEsm(use, versions)) return undefined;
  const esmOnly = `${load.specifier} ${after.number} is an ES module`;
  if (after.modules.reachable([is], undefined, true).some(awaitsAtTopLevel)) {
    return breaks('require-esm', `${esmOnly} with top-level await, which require() cannot load`);
  }
  if (!firstOutside([node.range], REQUIRE_ESM)) return undefined;
  return breaks(
    'require-esm',
    `${esmOnly}: require() needs Node ${REQUIRE_ESM}, and the project runs on ${node.label}`,
  );
}

/** The upgrade turns this load into a `require()` of an ES module. */
export function requiresEsm({ load }: UseOf<'load'>, { before, after }: Versions): boolean {
  if (load.typeOnly || (load.mode !== 'require' && load.mode !== 'compiled')) return false;
  const [was, is] = [before.modules.entry(load), after.modules.entry(load)];
  return is !== undefined && after.modules.isEsm(is) && !(was && before.modules.isEsm(was));
}

function awaitsAtTopLevel(file: TS.SourceFile): boolean {
  const nodes = [...descendants(file, (node) => !ts.isFunctionLike(node))];
  return nodes.some((node) => ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier));
}
