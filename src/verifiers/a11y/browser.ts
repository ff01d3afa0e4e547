import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import type { Application } from '../running/application.ts';
import { commandEnvironment } from '../running/environment.ts';
import { importOnDemand } from '../running/on-demand.ts';
import { A11Y_PACKAGES } from './packages.ts';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_PROGRAMS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const ADVICE = 'Run `apt-get install chromium`, or set CHROME_BIN to a Chromium or Chrome.';

export type WithBrowser = <T>(application: Application, work: (browser: Browser) => Promise<T>) => Promise<T>;

/** Finds the browser at once, so that a missing one is told before a long set-up. */
export async function findBrowser(): Promise<WithBrowser> {
  const { chromium } = await importOnDemand<typeof import('playwright-core')>('playwright-core', A11Y_PACKAGES);
  const { CHROME_BIN, PATH = '' } = process.env;
  const onPath = PROGRAMS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = (CHROME_BIN ? [CHROME_BIN] : [...onPath, ...MAC_PROGRAMS, chromium.executablePath()]).find(
    existsSync,
  );
  if (!executablePath)
    throw new PermitError('NOT_FOUND', `Found no browser${CHROME_BIN ? ` at ${CHROME_BIN}` : ''}. ${ADVICE}`);

  return async ({ origin, signal }, work) => {
    const { host } = new URL(origin);
    const browser = await chromium
      .launch({
        executablePath,
        // Unlike a filter on requests, this also holds for redirects, sockets and workers.
        args: ['--no-proxy-server', `--host-resolver-rules=MAP ${host} ${host}, MAP * ~NOTFOUND`],
        env: commandEnvironment(process.env, process.cwd()),
        // Our own handlers stop the application too.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      })
      .catch((cause: unknown) => {
        const why = messageOf(cause).split('\n')[0];
        throw new PermitError('COMMAND_FAILED', `${executablePath} did not start (${why}). ${ADVICE}`, { cause });
      });
    const close = (): Promise<void> => browser.close();
    signal.addEventListener('abort', close);
    try {
      signal.throwIfAborted();
      return await work(browser);
    } finally {
      signal.removeEventListener('abort', close);
      await close();
    }
  };
}
