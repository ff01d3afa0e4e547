import { issueEntity } from '../entities/issuables.ts';
import { flag, issueOf, list, matches, oneOf, ordered, paginate, required, route, writerOf } from '../server/route.ts';
import { createIssue } from '../services/issues.ts';
import { edit, interpret } from '../services/quick-actions.ts';
import { type Issue, ROLES } from '../state.ts';
import { editOf, ISSUABLE_ORDER, isListed } from './issuable-params.ts';

export const issueRoutes = [
  route('GET /projects/:id/issues', 'flow anon', (request) => {
    const { gl, project, params } = request;
    const wanted = project.issues.filter(
      (issue) => isListed(request, issue) && matches(params.issue_type, issue.issueType),
    );
    return paginate(request, ordered<Issue>(request, wanted, ISSUABLE_ORDER), (issue) => issueEntity(gl, issue));
  }),
  route('POST /projects/:id/issues', 'flow', async (request) => {
    const { gl, project, user, role, params } = request;
    required(request, 'title');
    const { text, run } = interpret(gl, writerOf(request), params.description ?? '');
    const issue = createIssue(gl, project, user, {
      title: params.title,
      description: text || null,
      labels: role >= ROLES.reporter ? list(params.labels).sort() : [],
      issueType: oneOf(request, 'issue_type', ['issue', 'incident', 'test_case', 'task'], 'issue')!,
      confidential: flag(params.confidential) ?? false,
    });
    await run(issue);
    return issueEntity(gl, issue);
  }),
  route('GET /projects/:id/issues/:iid', 'flow anon', (request) => issueEntity(request.gl, issueOf(request))),
  route('PUT /projects/:id/issues/:iid', 'flow', async (request) => {
    const issue = issueOf(request);
    await edit(request.gl, issue, writerOf(request), editOf(request, issue));
    return issueEntity(request.gl, issue);
  }),
];
