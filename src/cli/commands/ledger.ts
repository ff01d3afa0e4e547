import type { Command } from '@commander-js/extra-typings';

export function addLedger(_parent: Command): void {}
