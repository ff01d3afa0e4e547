export { readBranch } from '../../io/gather/branch.ts';
export { compareWithTarget } from '../../io/gather/target-changes.ts';
export { fetchBookmarks, readBookmarks } from './bookmarks/fetch.ts';
export { BOOKMARKS_BRANCH } from './bookmarks/model.ts';
export {
  type Executor,
  type ExecutorOptions,
  openExecutor,
  projectAddress,
  withExecutor,
  withIdentity,
} from './open.ts';
