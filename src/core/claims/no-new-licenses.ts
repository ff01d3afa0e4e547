import { acceptedBy, isCovered, isUnparsed } from '../formats/license-expression.ts';
import { isPresent } from '../model/evidence.ts';
import type { SbomComponent } from '../model/reports.ts';
import type { Pointer } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { type ClaimCheck, contradicted, lacking, pointerTo, unverifiable, verified } from './check.ts';

export const noNewLicenses: ClaimCheck = {
  name: 'no_new_licenses',
  guide: 'the SBOM has no new licence',
  report: 'sbom',
  judge({ onBase, onHead, policy }) {
    const [base, head] = [onBase.reports.sbom, onHead.reports.sbom];
    if (!isPresent(head)) return lacking(head);
    const [before, after] = [isPresent(base) ? base.value.value : [], head.value.value];
    const known = new Set([...policy.licenses.allow, ...before.flatMap(bestKnown)].flatMap(acceptedBy));
    const isNew = (license: string): boolean => !isCovered(license, known);

    const outside = after.filter(({ licenses }) => licenses.some(isNew));
    if (outside.length > 0) {
      if (!isPresent(base)) return lacking(base);
      // Several entries may be a choice; and where the base named no licence, the head's is not known to be new.
      const unnamed = new Set(before.filter(({ licenses }) => licenses.length === 0).map(({ name }) => name));
      const certain =
        before.length > 0 &&
        outside.some(({ name, licenses }) => licenses.every(isNew) && !licenses.some(isUnparsed) && !unnamed.has(name));
      const added = [...new Set(outside.flatMap(({ licenses }) => licenses.filter(isNew)))];
      return (certain ? contradicted : unverifiable)(
        `neither the base nor the policy has ${listOf(added)}`,
        outside.map(describe),
      );
    }
    const foundBefore = new Set(before.flatMap(({ name, detected = [] }) => detected.map((text) => `${name} ${text}`)));
    const newlyFound = ({ name, detected = [] }: SbomComponent): string[] =>
      detected.filter((text) => isNew(text) && !foundBefore.has(`${name} ${text}`));
    const suspect = after.filter((component) => newlyFound(component).length > 0);
    if (suspect.length > 0) {
      if (!isPresent(base)) return lacking(base);
      const found = listOf([...new Set(suspect.flatMap(newlyFound))]);
      return unverifiable(
        `the scanner detected ${found}, which neither the base nor the policy has`,
        suspect.map(describe),
      );
    }
    // A licence can change with any release, so only the very same version can do without one.
    const old = new Set(before.map(releaseOf));
    const unstated = after.filter((component) => bestKnown(component).length === 0 && !old.has(releaseOf(component)));
    if (unstated.length > 0)
      return unverifiable(
        `no licence is stated for ${count(unstated.length, 'new or updated component')}`,
        unstated.map(describe),
      );
    if (after.length === 0) return unverifiable('the CycloneDX report lists no component', [pointerTo(head, 'head')]);
    return verified(`${count(after.length, 'component')}, with no licence outside the base's or the policy's`, [
      pointerTo(head, 'head'),
    ]);
  },
};

function bestKnown({ licenses, detected = [] }: SbomComponent): string[] {
  return licenses.length > 0 ? licenses : detected;
}

function releaseOf({ name, version }: SbomComponent): string {
  return [name, version].filter(Boolean).join(' ');
}

function describe(component: SbomComponent): Pointer {
  const { licenses, detected = [] } = component;
  const all = [...licenses, ...detected.map((text) => `${text} (detected)`)];
  return { message: `${releaseOf(component)}: ${all.join(', ') || 'no licence stated'}` };
}
