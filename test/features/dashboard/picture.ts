import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dashboard } from '../../../src/features/dashboard/build.ts';
import { launchChromium } from '../../browser/chromium.ts';
import { ROOT } from '../../kit/cli.ts';
import { tempDir } from '../../kit/repo.ts';
import { stagedLedger } from './staged.ts';

// Makes docs/dashboard.png: npx tsx test/features/dashboard/picture.ts
const { index } = await dashboard({ ...(await stagedLedger()), out: tempDir() });
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 1400 } });
await page.goto(pathToFileURL(index).href);
await page.locator('.built').evaluate((built) => built.prepend('Staged data · '));
const { y, height } = (await page.locator('#history').boundingBox())!;
await page.screenshot({
  path: join(ROOT, 'docs/dashboard.png'),
  clip: { x: 0, y: 0, width: 1280, height: y + height + 15 },
});
await browser.close();
