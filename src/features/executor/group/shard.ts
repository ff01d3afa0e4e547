import { digestOf } from '../../../core/model/digest.ts';
import { PermitError } from '../../../core/model/errors.ts';

/** `shard` is as in `2/4`. A project's shard follows from its path alone, so no other's joining moves it. */
export function shardFilter(shard = '1/1'): (path: string) => boolean {
  const [index = 0, total = 0] = /^(\d{1,3})\/(\d{1,3})$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > total) throw new PermitError('USAGE', '--shard takes a number and the total, such as 2/4.');
  return (path) => Number.parseInt(digestOf(path.toLowerCase()).slice(0, 8), 16) % total === index - 1;
}
