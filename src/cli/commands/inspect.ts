import type { Command } from '@commander-js/extra-typings';

export function addInspect(_parent: Command): void {}
