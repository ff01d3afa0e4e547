import * as z from 'zod';
import { RECORD_BODIES } from './record-bodies.ts';

export const EnvelopeSchema = z.object({
  v: z.literal(1),
  project: z.int().describe('The id of the GitLab project that the record is about.'),
  seq: z.int().min(0),
  time: z.iso.datetime(),
  critical: z.boolean().describe('A reader that does not know this type must stop merging.'),
  prev: z
    .string()
    .regex(/^[0-9a-f]{64}$/)
    .nullable()
    .describe('The SHA-256 of the line before.'),
  parents: z
    .array(z.string())
    .describe(
      "The parents of the commit that holds the record, so that its signature covers the branch's history too.",
    ),
  keyId: z.string(),
  sig: z.string(),
});

export const LedgerLine = z.intersection(
  EnvelopeSchema,
  z.union(Object.entries(RECORD_BODIES).map(([type, body]) => z.object({ type: z.literal(type), body }))),
);
