import { git, type Repository } from './repository.ts';

export interface Tag {
  name: string;
  commit: string;
  /** When it was made, in milliseconds. A lightweight tag has only its commit's time. */
  time: number;
}

/** The tags of commits, oldest first. */
export async function listTags(repo: Repository): Promise<Tag[]> {
  const peeled = '%(if)%(*objectname)%(then)%(*objecttype) %(*objectname)%(else)%(objecttype) %(objectname)%(end)';
  const format = `--format=${peeled} %(creatordate:unix) %(refname:strip=2)`;
  const listing = await git(repo, ['for-each-ref', '--sort=v:refname', '--sort=creatordate', format, 'refs/tags']);
  return listing.split('\n').flatMap((line) => {
    const [type, commit = '', seconds, name = ''] = line.split(' ');
    return type === 'commit' ? [{ name, commit, time: Number(seconds) * 1000 }] : [];
  });
}
