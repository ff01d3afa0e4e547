// The migrations of django-celery-beat, each judged as one change, through Django's own `migrate`.
// Needs Debian's python3-django-celery-beat and python3-psycopg2. Flags, such as --database-url, are passed on.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { permit } from '../kit/cli.ts';
import { makeRepo } from '../kit/repo.ts';

const APP = 'django_celery_beat';
const DJANGO = '/usr/bin/python3 -B -m django';
const SETTINGS = `
import os
SECRET_KEY = 'unused'
USE_TZ = True
INSTALLED_APPS = ['${APP}']
DATABASES = {'default': {'ENGINE': 'django.db.backends.postgresql', 'NAME': os.environ.get('PGDATABASE')}}
`;
const PLAN = `
import django; django.setup()
from django.db.migrations.loader import MigrationLoader
graph = MigrationLoader(None).graph
print(*[name for _, name in graph.forwards_plan(graph.leaf_nodes()[0])])
`;

const repo = makeRepo({
  'installed.py': SETTINGS,
  'settings.py': `${SETTINGS}MIGRATION_MODULES = {'${APP}': 'migrations'}\n`,
  'migrations/__init__.py': '',
});
const env = { ...process.env, DJANGO_SETTINGS_MODULE: 'installed' };
const names = execFileSync('/usr/bin/python3', ['-B', '-c', PLAN], { cwd: repo.dir, env, encoding: 'utf8' });

let base = repo.base;
for (const name of names.trim().split(' ')) {
  const file = `migrations/${name}.py`;
  const head = repo.commit({ [file]: readFileSync(`/usr/lib/python3/dist-packages/${APP}/${file}`) });
  const flags = ['--base', base, '--head', head, '--command', `${DJANGO} migrate --settings settings`, '--json'];
  const { json } = await permit(['verdict', 'migrations', ...flags, ...process.argv.slice(2)], { cwd: repo.dir });
  const { outcome, detail, evidence } = json();
  console.log(`${name}: ${outcome} ${detail}`);
  for (const { kind, statement } of evidence) console.log(`  ${kind}: ${statement}`);
  base = head;
}
