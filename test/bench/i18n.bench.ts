import { join } from 'node:path';
import { CLI } from '../kit/cli.ts';
import { tempDir } from '../kit/repo.ts';
import { type Figure, installPeers, medians, ratio, runNode } from './measure.ts';

/** ICU catalogs in which every 50th translation has lost its placeholder. */
function catalogs(size: number) {
  const source: Record<string, string> = {};
  const target: Record<string, string> = {};
  for (let n = 0; n < size; n++) {
    const key = `screen${n % 40}.label${n}`;
    [source[key], target[key]] =
      n % 10 === 0
        ? [`Hello <b>{name}</b>, see page ${n}`, `Hallo <b>${n % 50 ? '{name}' : 'du'}</b>, siehe Seite ${n}`]
        : n % 10 === 1
          ? [
              `{n, plural, one {# file} other {# files}} in ${n}`,
              `{n, plural, one {# Datei} other {# Dateien}} in ${n}`,
            ]
          : [`Save the settings of item ${n}`, `Einstellungen von Eintrag ${n} speichern`];
  }
  return tempDir({
    'locales/en.json': JSON.stringify(source, null, 2),
    'locales/de.json': JSON.stringify(target, null, 2),
  });
}

export default async function (): Promise<Figure[]> {
  const peer = join(installPeers('@lingual/i18n-check@0.9.5'), '@lingual/i18n-check/dist/bin/index.js');
  const figures: Figure[] = [];
  for (const size of [1000, 20_000]) {
    const cwd = catalogs(size);
    const run = (args: string[], code: number) => () => {
      const { stdout } = runNode(args, { cwd, codes: [code] });
      if (!stdout.includes('screen10.label50')) throw new Error(`${args[0]} missed a planted fault:\n${stdout}`);
    };
    const ours = run([CLI, 'verdict', 'i18n', 'locales/en.json', 'locales/de.json'], 2);
    const theirs = run([peer, '--locales', 'locales', '--source', 'en'], 1);
    const [ms, peerMs] = await medians([ours, theirs], 5);
    figures.push(ratio(`i18n on ${size} messages against @lingual/i18n-check`, ms!, peerMs!, { atMost: 1 }));
  }
  return figures;
}
