// These run in the browser. They are text because the bundler would rename what a function refers to.

/** Waits for what would change a colour or a size, runs axe-core, and keeps the elements for `OUTLINE`. */
export const AUDIT = String.raw`(async () => {
  await document.fonts.ready;
  for (const animation of document.getAnimations()) {
    try { animation.finish(); } catch { animation.cancel(); }
  }
  const steady = (text) => (text ?? '').slice(0, 2000).replace(/[\w-]*\d[\w-]*/g, '#').replace(/\s+/g, ' ').trim().slice(0, 200);
  const unhashed = (text) => (text ?? '').slice(0, 300).replaceAll(location.origin, '').replace(/\?.*|\b(?=\w*\d)\w{6,}/g, '#');
  const traitsOf = (element) => ({
    tag: element.localName,
    id: unhashed(element.getAttribute('id')),
    classes: unhashed(element.getAttribute('class')),
    purpose: ['src', 'href', 'name', 'type', 'role'].map((name) => unhashed(element.getAttribute(name))).join(' ').trim(),
    text: steady(element.textContent),
  });
  const options = { resultTypes: ['violations'], iframes: false, preload: false, ancestry: true, elementRef: true };
  const { violations } = await axe.run(document, options);
  const found = violations.flatMap((rule) => rule.nodes.map((node) => ({ rule, node })));
  window.permitElements = found.map(({ node }) => node.element);
  const shown = 'img, svg, canvas, video, iframe, input, button, select, textarea';
  const roots = [...document.querySelectorAll('*')].flatMap((element) => element.shadowRoot ?? []);
  return {
    isBlank: !document.body?.innerText.trim() && !document.querySelector(shown) && roots.length === 0,
    elements: [document, ...roots].flatMap((root) => [...root.querySelectorAll('*')].map(traitsOf)),
    violations: found.map(({ rule, node }) => ({
      rule: rule.id,
      impact: node.impact ?? rule.impact ?? 'minor',
      help: rule.help,
      helpUrl: rule.helpUrl,
      selector: node.target.flat().join(' '),
      html: node.html,
      position: node.ancestry.flat().join(' '),
      traits: traitsOf(node.element),
    })),
  };
})()`;

/** Takes the index of a violation, frames its element in the middle of the window, and returns the area to show. */
export const OUTLINE = `((index) => {
  const element = window.permitElements[index];
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const { left, top, width, height } = element.getBoundingClientRect();
  const frame = (window.permitFrame ??= document.documentElement.appendChild(document.createElement('div')));
  Object.assign(frame.style, { position: 'fixed', zIndex: 2147483647, outline: '3px solid #d0f', outlineOffset: '2px' });
  Object.assign(frame.style, { left: left + 'px', top: top + 'px', width: width + 'px', height: height + 'px' });
  const from = (start, size) => Math.max(0, Math.min(start - 120, size - 240));
  const [x, y] = [from(left, innerWidth), from(top, innerHeight)];
  return { x, y, width: Math.min(width + 240, innerWidth - x), height: Math.min(height + 240, innerHeight - y) };
})`;
