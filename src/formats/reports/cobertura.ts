import * as z from 'zod';
import type { CoverageReport } from '../../model/reports.ts';
import { linesOf, markLine, withHeader } from './counts.ts';
import type { XmlFormat, XmlReader } from './format.ts';
import { shaped } from './malformed.ts';

const Totals = z.lazy(() => z.object({ 'lines-covered': z.coerce.number(), 'lines-valid': z.coerce.number() }));
const Class = z.lazy(() => z.object({ filename: z.string() }));
const Line = z.lazy(() => z.object({ number: z.coerce.number(), hits: z.coerce.number() }));

export const cobertura: XmlFormat = { roots: ['coverage'], start };

function start(): XmlReader {
  const report: CoverageReport = { kind: 'coverage', format: 'cobertura', files: new Map() };
  let header: CoverageReport['header'];
  let lines: Map<number, boolean> | undefined;
  // Clover's root element is <coverage> too.
  let recognised = false;
  // A method repeats its class's lines, or in Istanbul's reports gives its declaration, which the totals leave out.
  let inMethod = false;
  return {
    open(element, attributes, parent): void {
      if (parent === undefined) {
        recognised = 'line-rate' in attributes;
        const totals = Totals.safeParse(attributes).data;
        header = totals && { covered: totals['lines-covered'], total: totals['lines-valid'] };
      } else if (element === 'packages' && parent === 'coverage') {
        recognised = true;
      } else if (element === 'class' && recognised) {
        lines = linesOf(report.files, shaped(Class, attributes, 'Cobertura class').filename);
      } else if (element === 'lines') {
        inMethod = parent === 'method';
      } else if (element === 'line' && lines && !inMethod) {
        const { number, hits } = shaped(Line, attributes, 'Cobertura line');
        markLine(lines, number, hits > 0);
      }
    },
    finish: () => (recognised ? withHeader(report, header) : undefined),
  };
}
