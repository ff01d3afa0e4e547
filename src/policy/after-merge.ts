import * as z from 'zod';

export const AfterMerge = z.strictObject({});
