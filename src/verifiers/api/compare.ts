import { isDeepStrictEqual } from 'node:util';
import { compareDocuments } from './annotations.ts';
import { type ApiFinding, change, locatedIn, unfollowed } from './change.ts';
import { type Operation, pathShape, readCallbacks, readOperations } from './openapi/operations.ts';
import { type Contract, Place } from './openapi/place.ts';
import type { ContractSource } from './openapi/source.ts';
import { compareOperation, fullPaths } from './operation.ts';
import { SchemaGraph } from './schema/graph.ts';

/** One contract on the two sides. An added or deleted one has only one. */
export interface ContractPair {
  base?: Contract;
  head?: Contract;
}

const MAX_CALLBACK_DEPTH = 2;

/** Operations are matched across all contracts, so a renamed, split or merged file is no change to the API. */
export function compareContracts(pairs: readonly ContractPair[]): ApiFinding[] {
  const doubts = pairs.flatMap(checkReferences);
  const homes = new Map(pairs.flatMap((pair, index) => [[pair.base, index] as const, [pair.head, index] as const]));
  const [base = [], head = []] = (['base', 'head'] as const).map((side) =>
    pairs.flatMap((pair) => (pair[side] ? readOperations(pair[side]) : [])),
  );
  const findings = [
    ...doubts,
    ...compareOperations(base, head, new SchemaGraph(), ({ at }) => homes.get(at.contract)),
    ...pairs.flatMap((pair) => (pair.base && pair.head ? compareDocuments(pair.base, pair.head) : [])),
  ];
  return findings.length > 0 ? findings : pairs.flatMap(describeRewrite);
}

type Home = (operation: Operation) => number | undefined;

function compareOperations(
  base: Operation[],
  head: Operation[],
  schemas: SchemaGraph,
  home: Home,
  depth = 0,
): ApiFinding[] {
  const [removed, added, findings] = [new Set(base), new Set(head), [] as ApiFinding[][]];
  const title = ({ at }: Operation): string | undefined => at.contract.top.get('info').text('title');
  const identities: ((operation: Operation) => string)[] = [
    (each) => `${home(each)} ${each.name}`,
    (each) => `${home(each)} ${each.key}`,
    (each) => `${title(each)} ${each.method} ${fullPaths(each)[0] ?? each.key}`,
    (each) => `${each.method} ${fullPaths(each)[0] ?? each.key}`,
    (each) => each.key,
  ];
  for (const identity of identities) {
    const candidates = new Map([...added].map((each) => [identity(each), each]));
    for (const before of removed) {
      const after = candidates.get(identity(before));
      if (!after || !added.delete(after)) continue;
      removed.delete(before);
      findings.push(compareOperation(before, after, schemas));
      if (depth === MAX_CALLBACK_DEPTH) continue;
      findings.push(compareOperations(readCallbacks(before), readCallbacks(after), schemas, home, depth + 1));
    }
  }
  const unmatched = (own: Operation, others: Operation[], found: ApiFinding): ApiFinding[] => {
    const hides = ({ unresolved, path }: Operation): boolean =>
      unresolved !== undefined && (!path.startsWith('/') || pathShape(path) === pathShape(own.path));
    const hidden = own.unresolved ?? others.find(hides)?.unresolved;
    return hidden === undefined ? [found] : locatedIn(own.name, [unfollowed([hidden], own.at)]);
  };
  for (const own of removed) {
    const reason = `${own.at.read('deprecated') === true ? 'deprecated ' : ''}operation removed`;
    findings.push(unmatched(own, head, { ...change('breaking', reason, own.at), where: own.name }));
  }
  for (const own of added) {
    findings.push(unmatched(own, base, { ...change('additive', 'operation added', own.at), where: own.name }));
  }
  return findings.flat();
}

function sourcesOf({ files }: Contract): ContractSource[] {
  return [...files.values()].filter((file) => typeof file !== 'string');
}

export function unresolvedIn(contract: Contract): { ref: string; why: string; at: Place }[] {
  return sourcesOf(contract).flatMap((source) =>
    [...source.refs].flatMap(([ref, pointer]) => {
      const target = contract.resolve(source, ref);
      return target instanceof Place ? [] : [{ ref, why: target.why, at: contract.at(source, pointer) }];
    }),
  );
}

/** What lies behind these may have changed unseen. A reference that the change itself broke is an error. */
function checkReferences({ base, head }: ContractPair): ApiFinding[] {
  if (!head) return [];
  const wasMissing = new Set(
    (base ? unresolvedIn(base) : []).filter(({ why }) => why === 'missing').map(({ ref }) => ref),
  );
  const doubts = unresolvedIn(head).flatMap(({ ref, why, at }) => {
    if (why === 'outside')
      return [change('unsure', `$ref ${ref} leads outside the repository's own files, and is not read`, at)];
    if (why !== 'missing') return [];
    if (!wasMissing.has(ref)) at.refuse(`$ref ${ref} leads to nothing. Fix the reference, or add what it names.`);
    return [change('unsure', `$ref ${ref} leads to nothing, as before`, at)];
  });
  const dynamic = sourcesOf(head).flatMap((source) =>
    source.dynamicRef ? [change('unsure', '$dynamicRef is not supported', head.at(source, source.dynamicRef))] : [],
  );
  return locatedIn('document', [...doubts, ...dynamic]);
}

function describeRewrite({ base, head }: ContractPair): ApiFinding[] {
  const [before, after] = [base, head].map((contract) => contract && sourcesOf(contract).map(({ root }) => root));
  const at = (head ?? base)?.top;
  if (!at || isDeepStrictEqual(before, after)) return [];
  const what = base && head ? 'rewritten' : head ? 'file added' : 'file removed';
  return locatedIn('document', [change('cosmetic', `${what}, with no change on the wire`, at)]);
}
