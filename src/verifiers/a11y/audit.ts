import type { Browser, Page } from 'playwright-core';
import { messageOf, PermitError } from '../../core/model/errors.ts';
import type { Application } from '../running/application.ts';
import { AUDIT, OUTLINE } from './in-page.ts';
import type { PageAudit, Violation } from './judge.ts';

export interface Auditor {
  browser: Browser;
  application: Application;
  /** The script of axe-core. */
  axe: string;
  timeoutSeconds: number;
}

export type Pictures = Map<Violation, Buffer>;

/** A page that polls never goes quiet. */
const MAX_SETTLING_MS = 3000;
const WINDOW = { width: 1280, height: 800 };

/** Loads one page in a fresh profile. `toPicture` picks violations to take a picture of while it is open. */
export async function auditPage(
  { browser, application, axe, timeoutSeconds }: Auditor,
  path: string,
  toPicture: (audit: PageAudit) => Violation[],
): Promise<{ audit: PageAudit; pictures: Pictures }> {
  const page = await browser.newPage({
    viewport: WINDOW,
    reducedMotion: 'reduce',
    locale: 'en-US',
    acceptDownloads: false,
  });
  page.setDefaultTimeout(0);
  // A script that never yields is out of reach of the library's own time limits.
  const timer = setTimeout(() => page.close().catch(() => {}), timeoutSeconds * 1000);
  try {
    const audit = await load(page, application.origin, path, axe);
    return { audit, pictures: await takePictures(page, audit, toPicture(audit)) };
  } catch (cause) {
    const why = page.isClosed()
      ? `was not checked within ${timeoutSeconds} s on ${application.name}. Mend it, or raise --timeout.`
      : `failed on ${application.name} (${messageOf(cause).split('\n')[0]}). It has to load from the application alone.`;
    throw new PermitError('COMMAND_FAILED', `The page ${path} ${why}`, { cause });
  } finally {
    clearTimeout(timer);
    await page.close().catch(() => {});
  }
}

async function load(page: Page, origin: string, path: string, axe: string): Promise<PageAudit> {
  const withheld = new Set<string>();
  let status = 0;
  page.on('requestfailed', (request) => {
    const url = new URL(request.url());
    if (url.origin !== origin && ['script', 'stylesheet'].includes(request.resourceType())) withheld.add(url.hostname);
  });
  page.on('response', (response) => {
    if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
  });
  await page.goto(`${origin}${path}`).catch((error: unknown) => {
    // Chromium takes an error status with no body as a failure to load.
    if (status < 400) throw error;
  });
  if (status >= 400) return { status, landedOn: path, isBlank: true, withheld: [], violations: [], elements: [] };
  await page.waitForLoadState('networkidle', { timeout: MAX_SETTLING_MS }).catch(() => {});
  const landed = new URL(page.url());
  if (landed.origin !== origin) throw new Error('it leads to another address');
  // In a scope of its own, axe-core is not taken for a module by a page that has a loader.
  await page.evaluate(`((define, module) => { ${axe}\n })()`);
  const found = await page.evaluate<Pick<PageAudit, 'isBlank' | 'violations' | 'elements'>>(AUDIT);
  return { ...found, status, landedOn: landed.pathname, withheld: [...withheld] };
}

async function takePictures(page: Page, { violations }: PageAudit, wanted: readonly Violation[]): Promise<Pictures> {
  const pictures: Pictures = new Map();
  try {
    for (const violation of wanted) {
      type Area = Record<'x' | 'y' | 'width' | 'height', number>;
      const clip = await page.evaluate<Area>(`${OUTLINE}(${violations.indexOf(violation)})`);
      pictures.set(violation, await page.screenshot({ clip }));
    }
  } catch {
    // A finding stands without its picture.
  }
  return pictures;
}
