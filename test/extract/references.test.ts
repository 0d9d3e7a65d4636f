import { expect, test } from 'vitest';
import { readStylesheet } from '../../src/engine/extract/css.ts';
import { decode } from '../../src/engine/extract/decode.ts';
import { Page } from '../../src/engine/extract/html.ts';
import { parseRefresh } from '../../src/engine/extract/refresh.ts';
import { resolver } from '../../src/engine/extract/resolve.ts';
import { readSitemap } from '../../src/engine/extract/sitemap.ts';

const text = (source) => ({ source, encoding: 'utf-8' });
const listed = ({ references }) => references.map(({ kind, url }) => `${kind} ${url}`).join(', ');

test.each([
  ['<area href=a>', 'link a'],
  [
    '<img src=a srcset="b 1x,c,d 2x, e,, f (1,2) 3x,g" data-src=h>',
    'image a, image h, image b, image c,d, image e, image f, image g',
  ],
  [
    '<picture><source srcset="a"></picture><video src=b poster=c><source src=d><track src=e></video>',
    'image a, media b, image c, media d, media e',
  ],
  ['<audio src=a></audio><object data=b></object><embed src=c><input type=image src=d>', 'media a, media b, media c, image d'],
  ['<iframe src=a></iframe><frame src=b><iframe srcdoc="x" src=c></iframe>', 'frame a, frame b'],
  ['<script src=a></script><script type=module src=b></script><script type="text/plain" src=c></script>', 'script a, script b'],
  [
    '<link rel="alternate stylesheet" href=a><link rel="Shortcut Icon" href=b><link rel=preload as=font href=c>',
    'style a, image b, font c',
  ],
  [
    '<link rel=canonical href=a><link rel=alternate type="application/rss+xml" href=b><link rel=manifest href=c>',
    'meta a, meta b, meta c',
  ],
  [
    '<meta property="og:image" content=a><meta name="twitter:image" content=b><meta property="og:image:width" content=9>',
    'image a, image b',
  ],
  [
    '<svg><a xlink:href=a><image href=b /><use href="c#i"/></a><style/><title/></svg><a href=d>',
    'link a, image b, image c#i, link d',
  ],
  ['<p style="background:url(&quot;a&quot;)"><style>@import url(b);</style><td background="c">', 'image a, style b, image c'],
  ['<noscript><img src=a></noscript><template shadowrootmode=open><a href=b></a></template>', 'image a, link b'],
  ['<meta http-equiv=refresh content="30; url=a">', 'meta a'],
  ['<link rel=stylesheet disabled href=a><link rel=preconnect href=b><link rev=made href=c><link rel=pingback href=d>', ''],
  ['<link rel=alternate type="application/json+oembed" href=a><link rel=alternate type="application/json" href=b>', ''],
  ['<form action=a><button formaction=b></form><img data-src="{{ c }}"><a href="">', ''],
  ['<template><template></template><a href=a></template><plaintext><a href=b>', ''],
])('%s refers to: %s', (html, expected) => {
  expect(listed(new Page(text(html)))).toBe(expected);
});

test.each([
  ['@import "a"; @import url("b") screen; p{background:URL( c )}', 'style a, style b, image c'],
  ['@font-face{src:url(a.eot?#iefix),url(b.woff2) format("woff2")} p{cursor:url(c)}', 'font b.woff2, image c'],
  ['p{background:image-set("a" 1x, "b" type("image/avif"))}', 'image a, image b'],
  [
    '/* url(a) */ p::after{content:"url(b)"} @namespace url(http://c/); p{behavior:url(d.htc)} @supports (background:url(e)){}',
    '',
  ],
  ['p{background:url(a\\ b)}', 'image a b'],
])('the CSS %s refers to: %s', (css, expected) => {
  expect(listed(readStylesheet(text(css)))).toBe(expected);
});

test.each([
  ['<a href=x>  Our\n <b>prices</b> &amp; terms</a> after', 'Our prices & terms'],
  ['<a href=x><img alt="Logo"></a>', 'Logo'],
  ['<a href=x aria-label="Close"><svg></svg></a>', 'Close'],
  ['<a href=x>one<a href=y>two', 'one'],
  ['<img src=x alt="A pear">', 'A pear'],
  [`<a href=x>${'long '.repeat(2000)}`, `${'long '.repeat(40).slice(0, 199)}…`],
])('a link is named by its text or label (%#)', (html, expected) => {
  const page = new Page(text(html));
  expect(page.textOf(page.references[0])).toBe(expected);
});

test("a path is sent as UTF-8, and a query in the page's encoding", () => {
  const page = new Page(
    decode(Buffer.from('<meta charset=windows-1252><a href="\xe9?q=\xe9\x80">', 'latin1'), 'text/html', true),
  );
  expect(resolver('http://h/', page.base, page.encoding)(page.references[0].url).url).toBe('http://h/%C3%A9?q=%E9%80');
});

test('a byte order mark wins over the header', () => {
  const page = new Page(decode(Buffer.from('\ufeff<a href="ü">', 'utf16le'), 'text/html; charset=iso-8859-1', true));
  expect(listed(page)).toBe('link ü');
});

test('the first base counts, also for links before it', () => {
  const page = new Page(text('<a href=a><base target=_top><base href="/en/"><base href="/de/">'));
  expect(resolver('http://h/x/y', page.base, 'utf-8')('a').url).toBe('http://h/en/a');
});

test.each([
  ['0; URL=/a', { seconds: 0, url: '/a' }],
  ["2.5,url = '/a b'c", { seconds: 2, url: '/a b' }],
  ['1 /a', { seconds: 1, url: '/a' }],
  ['300', { seconds: 300, url: '' }],
  ['soon; url=/a', undefined],
])('the refresh %s', (value, expected) => {
  expect(parseRefresh(value)).toEqual(expected);
});

test.each([
  [
    '<urlset><url><loc>\n http://h/a?x=1&amp;y=2&z </loc><image:image><image:loc>no</image:loc></image:image></url></urlset>',
    'link http://h/a?x=1&y=2&z',
  ],
  [
    '\n<?xml version="1.0"?><s:urlset xmlns:s="x"><s:url><s:loc><![CDATA[http://h/a]]></s:loc></s:url></s:urlset>',
    'link http://h/a',
  ],
  ['<urlset><url><loc>http://h/a</loc></url><url><loc>http://h/cut-of', 'link http://h/a'],
  ['http://h/a \r\n\r\n  https://h/b\r\n', 'link http://h/a, link https://h/b'],
])('the sitemap %j', (source, expected) => {
  expect(listed(readSitemap(text(source)))).toBe(expected);
});

test('a page that answers in place of a sitemap is none', () => {
  expect(readSitemap(text('<!doctype html><html><loc>http://h/a</loc>'))).toBeUndefined();
});

test('a sitemap that nests without end is refused', () => {
  expect(readSitemap(text(`<urlset>${'<a>'.repeat(100_000)}${'</b>'.repeat(100_000)}`))).toBeUndefined();
});

test('in XHTML, a script that closes itself hides nothing after it', () => {
  expect(listed(new Page(text('<script src="a"/><a href="b"/>'), true))).toBe('script a, link b');
});
