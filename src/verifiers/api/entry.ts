import type { VerifierEntry } from '../../core/model/verifier-entry.ts';
import { noApiChange, noBreakingApiChange } from './claims.ts';
import { ApiSettings, hasRequests } from './settings.ts';

export const api: VerifierEntry<typeof ApiSettings> = {
  name: 'api',
  settings: ApiSettings,
  claims: [noApiChange, noBreakingApiChange],
  branchWords: ['^api', 'openapi', 'swagger'],
  needs: 'files',
  alsoRuns: hasRequests,
};
