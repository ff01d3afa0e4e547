import type { CatalogInstall, CatalogStep } from '../../../core/model/ai-catalog.ts';
import { plain } from '../../../core/render/plain.ts';

const WORDS: Record<CatalogStep, [planned: string, done: string]> = {
  create: ['create', 'created'],
  update: ['update', 'updated'],
  enable: ['enable', 'enabled'],
  set_triggers: ['set triggers', 'triggers set'],
};

export function renderCatalogInstall({ project, dryRun, items, files, warnings }: CatalogInstall): string {
  const isCurrent = files.length === 0 && items.every(({ steps }) => steps.length === 0);
  const lines = [
    `AI Catalog of ${project}`,
    ...items.map(({ name, type, steps, triggers, account }) => {
      const done = steps.map((step) => WORDS[step][dryRun ? 0 : 1]).join(', ') || 'up to date';
      const about = [account && `@${account}`, triggers.length > 0 && `on ${triggers.join(', ')}`].filter(Boolean);
      return `  ${name} (${[type, ...about].join('; ')}): ${done}`;
    }),
    ...files.map(({ path, change }) => `  ${path}: ${change}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  if (isCurrent) lines.push('Nothing to change.');
  else if (dryRun) lines.push('Nothing was changed. Run this without --dry-run to do it.');
  else if (files.length > 0)
    lines.push(`Next: commit ${files.map(({ path }) => path).join(' and ')} to the default branch.`);
  return lines.map(plain).join('\n');
}
