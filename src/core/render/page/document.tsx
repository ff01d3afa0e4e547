import { hash } from 'node:crypto';
import type { ComponentChildren, VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { plain } from '../plain.ts';
import { PAGE_STYLE } from './style.ts';
import { moment } from './words.ts';

const LOGO = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#0e7a5a"/><path d="M7 17v-3m5 3v-6.5M17 17V7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>',
)}`;

export interface DocumentProps {
  title: string;
  /** The time of the build, in milliseconds. */
  now: number;
  /** Beside the style that every page has. */
  style: string;
  /** Our own, never outside text. It is put on one line, so it can hold no line comment. */
  script?: string;
  nav?: ComponentChildren;
  footer: ComponentChildren;
  children: ComponentChildren;
}

/** Preact escapes markup; `plain` takes out the characters that hide or reorder text, wherever they came from. */
export function renderDocument(props: DocumentProps): string {
  const [style, script] = [oneLine(PAGE_STYLE + props.style), oneLine(props.script ?? '')];
  return `<!doctype html>${plain(renderToString(<Frame {...props} style={style} script={script} />))}`;
}

/** No change of line endings can then break the hash that allows it. */
function oneLine(code: string): string {
  return code.replace(/\s+/g, ' ').trim();
}

/** Pages sends no header of ours and a file has none, so each page carries its own policy. */
function contentPolicy(style: string, script?: string): string {
  const allow = (code: string): string => `'sha256-${hash('sha256', code, 'base64')}'`;
  const scripts = script ? `script-src ${allow(script)}; ` : '';
  return `default-src 'none'; style-src ${allow(style)}; ${scripts}img-src data:; base-uri 'none'; form-action 'none'`;
}

function Frame({ title, now, style, script, nav, footer, children }: DocumentProps): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={contentPolicy(style, script)} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="referrer" content="no-referrer" />
        <title>{`${title} · Permit Gate`}</title>
        <link rel="icon" href={LOGO} />
        <style dangerouslySetInnerHTML={{ __html: style }} />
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
          {nav && <nav aria-label="Site">{nav}</nav>}
          <span class="built">As of {moment(now)} UTC</span>
        </header>
        <main id="main" tabIndex={-1}>
          {children}
        </main>
        <footer>{footer}</footer>
        {script && <script dangerouslySetInnerHTML={{ __html: script }} />}
      </body>
    </html>
  );
}
