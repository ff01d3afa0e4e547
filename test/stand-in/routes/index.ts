import { branchRoutes } from './branches.ts';
import { commitRoutes } from './commits.ts';
import { eventRoutes } from './events.ts';
import { fileRoutes } from './files.ts';
import { graphqlRoutes } from './graphql.ts';
import { groupRoutes } from './groups.ts';
import { hookRoutes } from './hooks.ts';
import { issueRoutes } from './issues.ts';
import { jobRoutes } from './jobs.ts';
import { lintRoutes } from './lint.ts';
import { memberRoutes } from './members.ts';
import { mergeRequestRoutes } from './merge-requests.ts';
import { mergingRoutes } from './merging.ts';
import { noteRoutes } from './notes.ts';
import { pipelineRoutes } from './pipelines.ts';
import { projectRoutes } from './projects.ts';
import { releaseRoutes } from './releases.ts';
import { scheduleRoutes } from './schedules.ts';
import { serviceAccountRoutes } from './service-accounts.ts';
import { statusRoutes } from './statuses.ts';
import { trainRoutes } from './trains.ts';
import { triggerRoutes } from './triggers.ts';
import { userRoutes } from './users.ts';
import { variableRoutes } from './variables.ts';

export const ROUTES = [
  ...userRoutes,
  ...memberRoutes,
  ...groupRoutes,
  ...lintRoutes,
  ...serviceAccountRoutes,
  ...projectRoutes,
  ...eventRoutes,
  ...mergeRequestRoutes,
  ...mergingRoutes,
  ...trainRoutes,
  ...noteRoutes,
  ...pipelineRoutes,
  ...jobRoutes,
  ...commitRoutes,
  ...fileRoutes,
  ...branchRoutes,
  ...issueRoutes,
  ...variableRoutes,
  ...scheduleRoutes,
  ...triggerRoutes,
  ...hookRoutes,
  ...releaseRoutes,
  ...statusRoutes,
  ...graphqlRoutes,
];
