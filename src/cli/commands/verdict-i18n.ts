import type { Command } from '@commander-js/extra-typings';

export function addVerdictI18n(_parent: Command): void {}
