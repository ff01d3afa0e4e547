import { branchRoutes } from './branches.ts';
import { commitRoutes } from './commits.ts';
import { eventRoutes } from './events.ts';
import { fileRoutes } from './files.ts';
import { graphqlRoutes } from './graphql.ts';
import { issueRoutes } from './issues.ts';
import { jobRoutes } from './jobs.ts';
import { mergeRequestRoutes } from './merge-requests.ts';
import { mergingRoutes } from './merging.ts';
import { noteRoutes } from './notes.ts';
import { pipelineRoutes } from './pipelines.ts';
import { projectRoutes } from './projects.ts';
import { userRoutes } from './users.ts';

export const ROUTES = [
  ...userRoutes,
  ...projectRoutes,
  ...eventRoutes,
  ...mergeRequestRoutes,
  ...mergingRoutes,
  ...noteRoutes,
  ...pipelineRoutes,
  ...jobRoutes,
  ...commitRoutes,
  ...fileRoutes,
  ...branchRoutes,
  ...issueRoutes,
  ...graphqlRoutes,
];
