import type { Command } from '@commander-js/extra-typings';

export function addVerdictMeasured(_parent: Command): void {}
