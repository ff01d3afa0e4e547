import type { Packages } from '../../core/model/verifier-entry.ts';

export const A11Y_PACKAGES: Packages = { 'axe-core': '4.14.1', 'playwright-core': '1.66.1', sirv: '3.0.2' };
