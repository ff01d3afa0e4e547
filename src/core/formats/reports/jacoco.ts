import * as z from 'zod';
import type { CoverageReport } from '../../model/reports.ts';
import { addFile, markLine, withHeader } from './counts.ts';
import type { XmlFormat, XmlReader } from './format.ts';
import { shaped } from './malformed.ts';

const Named = z.lazy(() => z.object({ name: z.string() }));
const Line = z.lazy(() => z.object({ nr: z.coerce.number(), ci: z.coerce.number().default(0) }));
const Counter = z.lazy(() => z.object({ missed: z.coerce.number(), covered: z.coerce.number() }));

const TOP_ELEMENTS = ['sessioninfo', 'group', 'package', 'counter'];

export const jacoco: XmlFormat = { roots: ['report'], start };

function start(): XmlReader {
  const report: CoverageReport = { kind: 'coverage', format: 'jacoco', roots: [], files: [] };
  let header: CoverageReport['header'];
  let folder = '';
  let lines: Map<number, boolean> | undefined;
  let recognised = false;
  return {
    open(element, attributes, parent): void {
      recognised ||= parent === 'report' && TOP_ELEMENTS.includes(element);
      if (!recognised) return;
      if (element === 'package') {
        folder = shaped(Named, attributes, 'JaCoCo package').name;
      } else if (element === 'sourcefile') {
        const { name } = shaped(Named, attributes, 'JaCoCo source file');
        lines = addFile(report, folder ? `${folder}/${name}` : name).lines;
      } else if (element === 'line' && lines) {
        const { nr, ci } = shaped(Line, attributes, 'JaCoCo line');
        markLine(lines, nr, ci > 0);
      } else if (element === 'counter' && parent === 'report' && attributes.type === 'LINE') {
        const { missed, covered } = shaped(Counter, attributes, 'JaCoCo counter');
        header = { covered, total: missed + covered };
      }
    },
    finish: () => (recognised ? withHeader(report, header) : undefined),
  };
}
