import type { Packages } from '../../core/model/verifier-entry.ts';

export const MIGRATIONS_PACKAGES: Packages = {
  pg: '8.23.1',
  '@electric-sql/pglite': '0.6.3',
  '@electric-sql/pglite-socket': '0.3.4',
  '@electric-sql/pglite-pgvector': '0.1.3',
};
