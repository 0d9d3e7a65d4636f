import { expect, test } from 'vitest';
import { Graph } from '../../src/engine/crawl/graph.ts';
import { markupOf } from '../../src/engine/extract/decode.ts';
import { factsOf } from '../../src/engine/extract/facts.ts';
import { packAnchors } from '../../src/engine/extract/fragments.ts';
import { Page } from '../../src/engine/extract/html.ts';
import { unanswered } from '../../src/model/outcome.ts';

const SITE = 'https://pears.example/';
const WORKS = { ...unanswered({ reason: 'ok', evidence: '' }), status: 200, method: 'GET', isPage: true };

function graphOf(pages) {
  const graph = new Graph(
    () => true,
    (text) => text.replace('secret', '***'),
    1e6,
  );
  const link = graph.getOrAdd(`${SITE}care`);
  for (const [at, html] of pages.entries()) {
    const facts = factsOf(new Page(markupOf(Buffer.from(html))), SITE + at);
    const source = graph.referrerOf(graph.getOrAdd(SITE + at), facts.size);
    for (const reference of facts.references) graph.addReference(link, source, reference, reference.url.split('#')[1] ?? '');
  }
  return { graph, link };
}

test.each([0, 1100])('a reference that has waited while %i pages were read gives the same place', (others) => {
  const html = '<p>Груша <a href="care#gone">a secret</a> <a href="care#here">b</a> <a href="care#:~:text=c">c</a>';
  const { graph, link } = graphOf([html, ...Array(others).fill('')]);
  expect(link.waiting === undefined).toBe(others > 0);
  graph.settle(link, WORKS, packAnchors(['here']), true);
  expect(link.places).toMatchObject([{ line: 1, column: 19, text: 'a ***', textBefore: 'Груша', missingFragment: 'gone' }]);
  expect(graph.places).toBe(1);
});

test('a page that repeats a link without end holds only its first thousand places', () => {
  const { graph, link } = graphOf(['<a href="care">a</a>'.repeat(3000)]);
  expect([link.count, graph.places]).toEqual([3000, 1000]);
});
