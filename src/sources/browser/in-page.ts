// The scripts that run inside a page. They are strings, so that no build step changes them.

/** Counts the short timers that have yet to fire. A timer that keeps rescheduling itself is not waited for. */
export const COUNT_TIMERS = `(() => {
  const { setTimeout: set, clearTimeout: clear } = globalThis;
  const waiting = new Set();
  let depth = 0;
  globalThis.setTimeout = (run, ms, ...args) => {
    if (typeof run !== 'function') return set(run, ms, ...args);
    const level = depth + 1;
    const id = set(() => {
      waiting.delete(id);
      depth = level;
      try { run.apply(globalThis, args); } finally { depth = 0; }
    }, ms);
    if (!(ms > 2000) && level <= 3) waiting.add(id);
    return id;
  };
  globalThis.clearTimeout = (id) => { waiting.delete(id); clear(id); };
  Object.defineProperty(globalThis, Symbol.for('linkproof.timers'), { get: () => waiting.size });
})()`;

/** A summary that stops changing once the page is built. It is '' while the page is loading or empty. */
export const DOM_SUMMARY = `(() => {
  if (document.readyState !== 'complete' || globalThis[Symbol.for('linkproof.timers')]) return '';
  const count = (selector) => document.querySelectorAll(selector).length;
  const isEmpty = !document.body?.innerText.trim() && !count('a[href], img, svg, canvas, video, iframe, frame, input');
  const hasShadow = () => [...document.querySelectorAll('*')].some((element) => element.shadowRoot);
  return isEmpty && !hasShadow() ? '' : [location.href.length, count('[href], [src]'), count('h1, h2')].join();
})()`;

/** Scrolls to the end of the page and of its large panes, to trigger lazy loading. True if anything moved. */
export const SCROLL = `(async () => {
  const scrolls = (element) => element.clientHeight > 200 && element.scrollHeight > element.clientHeight + 50;
  const panes = [...document.querySelectorAll('body, body *')]
    .filter((element) => scrolls(element) && /auto|scroll/.test(getComputedStyle(element).overflowY));
  const all = [document.scrollingElement, ...panes].filter((element) => element && scrolls(element)).slice(0, 4);
  for (const pane of all) {
    const end = pane.scrollHeight;
    const step = Math.max(pane.clientHeight, end / 50);
    for (let top = step; top < end; top += step) {
      pane.scrollTo({ top, behavior: 'instant' });
      await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    }
  }
  return all.length > 0;
})()`;

/** Evaluates to a Dom of at most about `most` characters. Open shadow roots are written before their host's children. */
export const serializeDom = (most: number): string => `(() => {
  const VOID = /^(?:area|base|br|col|embed|frame|hr|img|input|link|meta|source|track|wbr)$/;
  const RAW = /^(?:script|style|noscript)$/;
  const SEEN = /^(?:a|img|svg|canvas|video|audio|iframe|frame|object|embed|input|textarea|select|button)$/;
  const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
  // A form's fields shadow its DOM properties of the same name.
  const own = (type, name) => {
    const { get } = Object.getOwnPropertyDescriptor(type.prototype, name);
    return (node) => get.call(node);
  };
  const [childrenOf, nameOf, attributesOf, shadowOf] =
    [own(Node, 'childNodes'), own(Element, 'localName'), own(Element, 'attributes'), own(Element, 'shadowRoot')];
  let html = '', shown = '', blank = true;
  const add = (text, displayed) => { html += text; if (displayed) shown += text; };
  const todo = [[document.documentElement, true, false]];
  while (todo.length && html.length <= ${most}) {
    const [node, inView, inHead] = todo.pop();
    if (typeof node === 'string') add(node, inView);
    else if (node instanceof Text) {
      add(escape(node.data), inView);
      if (inView && !inHead && node.data.trim()) blank = false;
    } else if (node instanceof Element) {
      const name = nameOf(node);
      const isHead = inHead || /^(?:head|title|meta)$/.test(name);
      const displayed = inView && (isHead || getComputedStyle(node).display !== 'none') && !RAW.test(name);
      const attributes = [...attributesOf(node)].map((each) => ' ' + each.name + '="' + escape(each.value) + '"');
      add('<' + name + attributes.join('') + '>', displayed);
      if (displayed && SEEN.test(name)) blank = false;
      if (VOID.test(name)) continue;
      todo.push(['</' + name + '>', displayed]);
      if (RAW.test(name)) add(node instanceof SVGElement ? escape(node.textContent) : node.textContent, false);
      else for (const parent of [node, shadowOf(node)])
        if (parent) for (const child of [...childrenOf(parent)].reverse()) todo.push([child, displayed, isHead]);
    }
  }
  const cut = html.length > ${most};
  return { url: location.href, base: document.baseURI, html: html.slice(0, ${most}), visibleHtml: shown.slice(0, ${most}), blank, cut };
})()`;
