import * as z from 'zod';
import type { CoverageReport, CoveredFile } from '../../model/reports.ts';
import { addFile, markCall, markLine, withHeader } from './counts.ts';
import type { XmlFormat, XmlReader } from './format.ts';
import { shaped } from './malformed.ts';

const Totals = z.lazy(() => z.object({ 'lines-covered': z.coerce.number(), 'lines-valid': z.coerce.number() }));
const Class = z.lazy(() => z.object({ filename: z.string() }));
const Line = z.lazy(() => z.object({ number: z.coerce.number(), hits: z.coerce.number() }));

export const cobertura: XmlFormat = { roots: ['coverage'], start };

function start(): XmlReader {
  const report: CoverageReport = { kind: 'coverage', format: 'cobertura', roots: [], files: [] };
  // The classes of one file each list a part of it.
  const byName = new Map<string, CoveredFile>();
  let header: CoverageReport['header'];
  let file: CoveredFile | undefined;
  // Clover's root element is <coverage> too.
  let recognised = false;
  // Methods repeat their class's lines, or add declarations that the totals leave out, so they only stand in for none.
  let methodLines: [number, boolean][] = [];
  let classLines: [number, boolean][] = [];
  let inMethod = false;
  let startsMethod = false;
  return {
    open(element, attributes, parent): void {
      if (parent === undefined) {
        recognised = 'line-rate' in attributes;
        const totals = Totals.safeParse(attributes).data;
        header = totals && { covered: totals['lines-covered'], total: totals['lines-valid'] };
      } else if (element === 'packages' && parent === 'coverage') {
        recognised = true;
      } else if (element === 'class' && recognised) {
        const { filename } = shaped(Class, attributes, 'Cobertura class');
        file = byName.get(filename) ?? addFile(report, filename);
        byName.set(filename, file);
      } else if (element === 'lines') {
        inMethod = parent === 'method';
        startsMethod = inMethod;
      } else if (element === 'line' && file) {
        const { number, hits } = shaped(Line, attributes, 'Cobertura line');
        (inMethod ? methodLines : classLines).push([number, hits > 0]);
        if (startsMethod) markCall(file, number, hits > 0);
        startsMethod = false;
      }
    },
    text(text, element): void {
      if (element === 'source' && text.trim() !== '') report.roots.push(text.trim());
    },
    close(element): void {
      if (element !== 'class' || !file) return;
      for (const [line, hit] of classLines.length > 0 ? classLines : methodLines) markLine(file.lines, line, hit);
      [file, methodLines, classLines] = [undefined, [], []];
    },
    finish: () => (recognised ? withHeader(report, header) : undefined),
  };
}
