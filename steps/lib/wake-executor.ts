import * as z from 'zod';
import { parsed } from '../../src/io/gitlab/client.ts';
import type { ProjectRef } from '../../src/io/gitlab/projects.ts';

const HAND_OFF_LABEL = 'permit::handed-off';

/** A change of labels fires the merge request webhook, which starts the executor. No decision reads the label. */
export async function wakeExecutor({ gitlab: { api }, id }: ProjectRef, iid: number): Promise<void> {
  const { labels } = await parsed(z.object({ labels: z.array(z.string()) }), api.MergeRequests.show(id, iid));
  if (labels.includes(HAND_OFF_LABEL)) await api.MergeRequests.edit(id, iid, { removeLabels: HAND_OFF_LABEL });
  await api.MergeRequests.edit(id, iid, { addLabels: HAND_OFF_LABEL });
}
