export { fetchBookmarks, readBookmarks } from './bookmarks/fetch.ts';
export { BOOKMARKS_BRANCH } from './bookmarks/model.ts';
export { readBranch } from './gather/branch.ts';
export { compareWithTarget } from './gather/target-changes.ts';
export {
  type Executor,
  type ExecutorOptions,
  openExecutor,
  projectAddress,
  withExecutor,
  withIdentity,
} from './open.ts';
