import { createRequesterFn, type FormattedResponse, type ResponseBodyTypes } from '@gitbeaker/requester-utils';
import { Gitlab } from '@gitbeaker/rest';
import * as z from 'zod';
import { hasCode, PermitError } from '../../core/model/errors.ts';
import type { HttpResponse } from '../system/http.ts';
import type { Connection } from './connection.ts';
import { createRequester } from './requester.ts';

export interface GitLab {
  connection: Connection;
  /** Gitbeaker, for routes and paging. Its types are not checked at run time: pass each answer through `parsed`. */
  api: InstanceType<typeof Gitlab<false>>;
  /** The exact bytes of a route under /api/v4. */
  download(path: string): Promise<Buffer>;
  graphql<T>(schema: z.ZodType<T>, query: string, variables: Record<string, unknown>): Promise<T>;
}

const GraphQlAnswer = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).default([]),
});

export function connect(connection: Connection): GitLab {
  const { host } = connection;
  const request = createRequester(connection);
  const requesterFn = createRequesterFn(
    async (_resource, options) => options,
    async <T extends ResponseBodyTypes>(endpoint: string, options: Record<string, unknown> = {}) => {
      const url = new URL(`${String(options.prefixUrl).replace(/\/$/, '')}/${endpoint}`);
      url.search = String(options.searchParams ?? '');
      const response = await request(String(options.method), url, options.body as string | undefined);
      return { ...response, body: jsonOf(response, url) } as FormattedResponse<T>;
    },
  );
  return {
    connection,
    // Gitbeaker gets no token, so none can reach a redirect or an error of its making.
    api: new Gitlab({ host, requesterFn, rateLimits: {}, queryTimeout: null }),
    download: async (path) => (await request('GET', new URL(`${host}/api/v4/${path}`))).body,
    async graphql(schema, query, variables) {
      const url = new URL(`${host}/api/graphql`);
      const { data, errors } = await parsed(
        GraphQlAnswer,
        jsonOf(await request('POST', url, JSON.stringify({ query, variables })), url),
      );
      if (errors[0]) throw new PermitError('GITLAB_FAILED', `GitLab refused a GraphQL call: ${errors[0].message}`);
      return parsed(schema, data);
    },
  };
}

function jsonOf({ body }: HttpResponse, url: URL): unknown {
  try {
    return body.length === 0 ? null : JSON.parse(body.toString());
  } catch {
    throw new PermitError(
      'GITLAB_FAILED',
      `${url.host} did not answer ${url.pathname} with JSON. Check that it is a GitLab instance, with no sign-in page before it.`,
    );
  }
}

export async function parsed<T>(schema: z.ZodType<T>, answer: unknown): Promise<T> {
  const result = schema.safeParse(await answer);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new PermitError(
    'GITLAB_FAILED',
    `GitLab's answer has an unexpected shape at ${issue?.path.join('.')}: ${issue?.message}. Report this with the GitLab version.`,
  );
}

/** Undefined when this token may not have it, or it is not there. A passing fault still throws: it is not an answer. */
export async function ifAllowed<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error: unknown) => {
    if (hasCode(error, 'FORBIDDEN', 'NOT_FOUND')) return undefined;
    throw error;
  });
}

/** Rows added while we page shift the later pages, so one row can come twice. */
export async function parsedList<T extends { id: number }>(schema: z.ZodType<T>, answer: unknown): Promise<T[]> {
  return [...new Map((await parsed(z.array(schema), answer)).map((row) => [row.id, row])).values()];
}
