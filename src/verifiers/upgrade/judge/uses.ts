import { ts } from '../compiler.ts';
import type { NodeRange } from '../project/node-range.ts';
import { remember } from '../remember.ts';
import { type CodePlace, type UpgradeProblem, unsure } from '../types.ts';
import { describe, isTypeScript, pathOf, placeOfNode, type Use } from '../uses/use.ts';
import { judgeCall } from './calls.ts';
import { isGuarded } from './guards.ts';
import { judgeLoad } from './loads.ts';
import { judgeMember, type MemberRuling } from './members.ts';
import { messageOfError, newErrors } from './type-errors.ts';
import type { Versions } from './version.ts';

export type Located = UpgradeProblem & CodePlace;

/** Judges each step once. What follows from a step that breaks is left out: it is the same fault. */
export function judgeUses(uses: Use[], versions: Versions, nodeRange: (path: string) => NodeRange): Located[] {
  const interop = new Set(uses.filter((use) => use.step === 'interop').map((use) => use.parent));
  const rulings = new Map<Use, MemberRuling>();

  const judge = (use: Use): MemberRuling => {
    if (use.step === 'load') return judgeLoad(use, versions, nodeRange(pathOf(use.node)));
    if (use.step === 'call') return judgeCall(use, versions);
    if (use.step === 'computed') {
      const isApi = use.parent.step === 'load' || typeof versions.before.value(use.parent) === 'object';
      return isApi && versions.major
        ? unsure('not-followed', `a member of ${describe(use)} is chosen at run time`)
        : 'foreign';
    }
    if (use.step !== 'member') return undefined;
    const isInterop = interop.has(use.parent) && (use.name === 'default' || use.name === '__esModule');
    return isInterop ? undefined : judgeMember(use, versions);
  };

  const rule = (use: Use): MemberRuling =>
    remember(rulings, use, () => {
      const earlier = use.parent && rule(use.parent);
      if (typeof earlier === 'object' && (earlier.severity === 'breaks' || use.parent?.step === 'member'))
        return 'foreign';
      // A value that came through the platform, such as a promise's result, is the package's again if its type says so.
      if (
        earlier === 'foreign' &&
        !(use.step === 'given' && versions.before.declared.typeOf(use) && versions.after.declared.typeOf(use))
      )
        return earlier;
      const ruling = judge(use);
      if (typeof ruling !== 'object' || ruling.severity !== 'breaks' || !isGuarded(use)) return ruling;
      return unsure(ruling.kind, `${ruling.reason}; the code seems to allow for that`);
    });

  const found = uses.flatMap((use) => {
    const ruling = rule(use);
    return typeof ruling === 'object' ? [{ ...ruling, ...placeOfNode(use.node) }] : [];
  });
  return [...found, ...otherTypeErrors(uses, versions, found)];
}

/** The project's own compiler settings may be looser than ours, so these are lines to check and not breaks. */
function otherTypeErrors(uses: Use[], versions: Versions, found: Located[]): Located[] {
  const broken = new Set(found.filter(({ severity }) => severity === 'breaks').map(({ file }) => file));
  const files = new Set(uses.map(({ node }) => node.getSourceFile()).filter(isTypeScript));
  return [...files]
    .filter((file) => !broken.has(pathOf(file)))
    .flatMap((file) =>
      newErrors(file, versions).map((error) => ({
        ...unsure('type-error', `with ${versions.after.number}: ${messageOfError(error)}`),
        file: pathOf(file),
        line: ts.getLineAndCharacterOfPosition(file, error.start ?? 0).line + 1,
      })),
    );
}
