import { isCovered, termsOf } from '../formats/license-expression.ts';
import { isPresent } from '../model/evidence.ts';
import type { Component } from '../model/reports.ts';
import type { Pointer } from '../model/verification.ts';
import { count, listOf } from '../model/words.ts';
import { type ClaimCheck, contradicted, lacking, pointerTo, unverifiable, verified } from './check.ts';

export const noNewLicenses: ClaimCheck = {
  report: 'sbom',
  judge({ onBase, onHead, policy }) {
    const [base, head] = [onBase.reports.sbom, onHead.reports.sbom];
    if (!isPresent(head)) return lacking(head);
    const [before, after] = [isPresent(base) ? base.value.value : [], head.value.value];
    const inUse = before.flatMap(({ licenses }) => licenses.flatMap((text) => [text, ...termsOf(text, 'AND')]));
    const known = new Set([...policy.licenses.allow, ...inUse].map((text) => text.trim().toLowerCase()));
    const isNew = (license: string): boolean => !isCovered(license, known);

    const outside = after.filter(({ licenses }) => licenses.some(isNew));
    if (outside.length > 0) {
      if (!isPresent(base)) return lacking(base);
      // Several entries may be a choice; and where the base named no licence, the head's is not known to be new.
      const unnamed = new Set(before.filter(({ licenses }) => licenses.length === 0).map(({ name }) => name));
      const certain =
        before.length > 0 && outside.some(({ name, licenses }) => licenses.every(isNew) && !unnamed.has(name));
      const added = [...new Set(outside.flatMap(({ licenses }) => licenses.filter(isNew)))];
      return (certain ? contradicted : unverifiable)(
        `neither the base nor the policy has ${listOf(added)}`,
        outside.map(describe),
      );
    }
    const oldNames = new Set(before.map(({ name }) => name));
    const unstated = after.filter(({ name, licenses }) => licenses.length === 0 && !oldNames.has(name));
    if (unstated.length > 0)
      return unverifiable(
        `no licence is stated for ${count(unstated.length, 'new component')}`,
        unstated.map(describe),
      );
    if (after.length === 0) return unverifiable('the CycloneDX report lists no component', [pointerTo(head, 'head')]);
    return verified(`${count(after.length, 'component')}, with no licence outside the base's or the policy's`, [
      pointerTo(head, 'head'),
    ]);
  },
};

function describe({ name, version, licenses }: Component): Pointer {
  return { message: `${[name, version].filter(Boolean).join(' ')}: ${licenses.join(', ') || 'no licence stated'}` };
}
