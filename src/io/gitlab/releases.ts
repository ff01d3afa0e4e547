import * as z from 'zod';
import { parsed } from './client.ts';
import type { ProjectRef } from './projects.ts';
import { Refusal } from './requester.ts';

export async function releasedTags({ gitlab, id }: ProjectRef): Promise<Set<string>> {
  const Releases = z.array(z.object({ tag_name: z.string() }));
  const releases = await parsed(Releases, gitlab.api.ProjectReleases.all(id, { perPage: 100 }));
  return new Set(releases.map(({ tag_name }) => tag_name));
}

/** Never changes a release that is there. With no `ref`, GitLab makes no tag either. */
export async function createRelease(
  { gitlab, id }: ProjectRef,
  tagName: string,
  description: string,
): Promise<'created' | 'exists'> {
  try {
    await gitlab.api.ProjectReleases.create(id, { tagName, description });
    return 'created';
  } catch (error) {
    if (error instanceof Refusal && error.status === 409) return 'exists';
    throw error;
  }
}
