import type { Command } from '@commander-js/extra-typings';

export function addVerdictApi(_parent: Command): void {}
