import { hash } from 'node:crypto';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { shortSha } from '../../../core/model/words.ts';
import { plain } from '../../../core/render/plain.ts';
import { INDEX_PAGE, pageName } from './paging.ts';
import type { PageProps } from './parts.tsx';
import { STYLE } from './style.ts';
import { moment } from './words.ts';

/** Pages sends no header of ours and a file has none, so each page carries its own policy. */
const CONTENT_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#0e7a5a"/><path d="M7 17v-3m5 3v-6.5M17 17V7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>',
)}`;

interface LayoutProps {
  view: Pick<PageProps['view'], 'project' | 'now' | 'tip'>;
  paging: Pick<PageProps['paging'], 'detailed'>;
  title: string;
  section: 'overview' | 'requests';
  children: ComponentChildren;
}

/** Preact escapes markup; `plain` takes out the characters that hide or reorder text, wherever they came from. */
export function renderPage(props: LayoutProps): string {
  return `<!doctype html>${plain(renderToString(<Layout {...props} />))}`;
}

function Layout({ view: { project, now, tip }, paging, title, section, children }: LayoutProps): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={CONTENT_POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <title>{[title, project?.path, 'Permit Gate'].filter(Boolean).join(' · ')}</title>
        <link rel="icon" href={LOGO} />
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        <header class="top">
          <a class="skip" href="#main">
            Skip to the content
          </a>
          <span class="brand">
            <img src={LOGO} alt="" width="22" height="22" />
            Permit Gate
          </span>
          <nav aria-label="Site">
            <a href={INDEX_PAGE} aria-current={section === 'overview' ? 'page' : undefined}>
              Overview
            </a>
            {paging.detailed > 0 && (
              <a href={pageName(0)} aria-current={section === 'requests' ? 'true' : undefined}>
                Merge requests
              </a>
            )}
          </nav>
          <span class="built">As of {moment(now)} UTC</span>
        </header>
        <main id="main" tabIndex={-1}>
          {children}
        </main>
        <footer>
          A snapshot of the signed ledger{tip && ` at ${shortSha(tip)}`}; it does not update itself. Times are in UTC.
          To check it, run <code>permit levels</code> and <code>permit ledger audit</code> in a clone.
        </footer>
      </body>
    </html>
  );
}
