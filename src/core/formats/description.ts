import type { MadeClaim } from '../model/snapshot.ts';
import { namesInSection } from './claims-section.ts';
import { readStatements } from './prose/index.ts';

/** The claims in a text's plain statements. Whatever its Claims section makes, denies or leaves unticked outranks them. */
export function proseClaims(markdown: string): MadeClaim[] {
  const statements = readStatements(markdown);
  const settled = statements.length > 0 ? namesInSection(markdown) : [];
  return statements.filter(({ claim }) => !settled.includes(claim)).map((claim) => ({ ...claim, source: 'prose' }));
}
