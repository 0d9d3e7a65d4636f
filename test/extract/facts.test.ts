import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markupOf } from '../../src/engine/extract/decode.ts';
import { columnOf, factsOf, textBeforeOf, textOf } from '../../src/engine/extract/facts.ts';
import { Page } from '../../src/engine/extract/html.ts';
import { article } from '../support/site.ts';

const pageOf = (source) => new Page({ source, encoding: 'utf-8' });

test("a page's facts are plain data", () => {
  const head = '<link rel="canonical" href="/pears"><meta name="generator" content="MediaWiki 1.43">';
  const facts = factsOf(
    pageOf(article('Pears', `${'<hr>'.repeat(1000)}\n<a href="?sort=1"><b>By</b> name</a>`, head)),
    'https://pears.example/pears',
  );
  const copy = JSON.parse(JSON.stringify(facts));
  expect(copy).toEqual(facts);
  expect(copy).toMatchObject({ title: 'Pears', canonical: '/pears', application: 'MediaWiki', fingerprint: expect.any(Number) });
  expect([copy.references[1].line, copy.references[1].column, textOf(copy.references[1])]).toEqual([2, 10, 'By name']);
});

const placesOf = (facts) =>
  facts.references.map((reference) => {
    const { offset, element, markup, ...rest } = reference;
    return { ...rest, column: columnOf(reference), text: textOf(reference), textBefore: textBeforeOf(reference) };
  });

function readingOf(page) {
  const facts = factsOf(page, 'https://pears.example/wiki/Груша', true);
  return {
    ...facts,
    size: undefined,
    references: placesOf(facts),
    outline: page.outline,
    isSmall: page.isShorterThan(200),
    refresh: page.refresh,
  };
}

// biome-ignore format: a word list
const PIECES = [
  '<a href="/a">', '<a class="груша" href="/b#é" title="à">', '<a href="/груша">', "<A HREF='/c?ä=1&amp;b'>", '</a>', '<span id="梨">', '<p id="x">',
  '<img src="à.png" srcset="é.png 1x, 🍐.png 2x" alt="à la">', '<b style="content: \'é\'; background: url(ü.png)">', '<title>Voilà à</title>',
  '<style>/* груша */ a { background: url(a.png) } /* 🍐 */ b { background: url("é.png") }</style>', '<h1>', '</h1>', '<nav>', '</nav>', '<br>',
  'pear ', 'à', '\u00a0', '梨 ', '🍐', '&eacute;', '\n', 'я'.repeat(40), '<!-- linkproof-ignore-next-line é -->',
  '<!-- linkproof-ignore-next-line -->\n\u3000\n',
  '<meta name="generator" content="MediaWiki 1.43"><link rel="EditURI" href="/api.php"><script>({"wgPageName":"Груша","wgCurRevisionId":1,"wgRevisionId":1})</script><div id="mw-content-text"><div class="mw-parser-output">',
];

test('a page that is scanned as bytes gives the same facts as its decoded text', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 20, size: 'max' }), fc.boolean(), (pieces, hasMark) => {
      const html = pieces.join('');
      const bytes = Buffer.from(hasMark ? `\ufeff${html}` : html);
      expect(readingOf(new Page(markupOf(bytes)))).toEqual(readingOf(pageOf(html)));
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test('columns count characters far into a page of one line, in any order', () => {
  const html = '<p>Груша 🍐 <a href="/a">梨</a>'.repeat(600);
  const { references } = factsOf(new Page(markupOf(Buffer.from(html))), 'https://pears.example/');
  const expected = [...html.matchAll(/\/a"/g)].map(({ index }) => index + 1);
  expect(references.toReversed().map(columnOf)).toEqual(expected.toReversed());
});

test('texts are found as far from a link in any script', () => {
  const long = `<span title="${'梨'.repeat(1400)}">`;
  const facts = factsOf(
    new Page(markupOf(Buffer.from(`<p>Слова ${long}<a href="/a">${long}текст</a>`))),
    'https://pears.example/',
  );
  expect(placesOf(facts)).toMatchObject([{ text: 'текст', textBefore: 'Слова' }]);
});

test('bytes that are no UTF-8 are read as a browser shows them', () => {
  const bytes = Buffer.from('<p>caf\xe9 \xa3\xa3 <a href="/a">th\xe9</a>', 'latin1');
  expect(placesOf(factsOf(new Page(markupOf(bytes)), 'https://pears.example/'))).toMatchObject([
    { column: 21, text: 'th\ufffd' },
  ]);
});

test('plainly written tags give what the same tags give in capitals', () => {
  // biome-ignore format: a word list
  const tags = fc.constantFrom(
    '<a href="/a">', '<a class="x" href="/b" title="a > b">', '<a rel="nofollow" href="/c">', '<a rel="noopener" href="/d">', '<a href="/e" data-method="delete">',
    '<a href="/f" id="f">', '<a href="">', '</a>', '<span id="s">', '<li class="x" id="l" style="background:url(g.png)">', '<td id="t" background="h.png">', '<div id="footer">',
    '<a href=/i class=x>', "<a title='a' href='/j'>", '<a href=k/>', '<a href="l\'s">', '<b id=m hidden>', "<i id='n'>", '<div hidden class=menu>', "<ul class='a nav'>", '</ul>',
    '<b style=background:url(o.png)>', '<b data-proofer-ignore>', '</b>', '<div title=a/ role=navigation>', '<a href = q>', '<b title= id=r>', '<b id =s>',
    '<div class="menu">', '<div>', '</div>', '<nav>', '</nav>', '<template>', '</template>', '<svg>', '</svg>', '<h1 id="h">', '</h1>', '<p class="p">', 'pear', ' ', '  ',
  );
  fc.assert(
    fc.property(fc.array(tags, { maxLength: 16, size: 'max' }), (pieces) => {
      const html = `<body>${pieces.join('')}`;
      const inCapitals = html.replace(/(?<![=])<\/?\w+/g, (name) => name.toUpperCase());
      const [plain, other] = [html, inCapitals].map((each) => factsOf(pageOf(each), 'https://pears.example/'));
      expect([placesOf(plain), plain.anchors, plain.headings]).toEqual([placesOf(other), other.anchors, other.headings]);
    }),
    { seed: 4, numRuns: 4000 },
  );
});
