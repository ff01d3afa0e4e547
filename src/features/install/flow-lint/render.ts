import { plain } from '../../../core/render/plain.ts';
import type { FlowLint } from './model.ts';

export function renderFlowLint({ files }: FlowLint): string {
  return files
    .flatMap(({ file, findings }) =>
      findings.length === 0
        ? [`${file}: ok`]
        : findings.map(({ line, severity, rule, message }) => `${file}:${line}: ${severity}: ${message} [${rule}]`),
    )
    .map(plain)
    .join('\n');
}
