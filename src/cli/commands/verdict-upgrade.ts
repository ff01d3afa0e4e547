import type { Command } from '@commander-js/extra-typings';

export function addVerdictUpgrade(_parent: Command): void {}
