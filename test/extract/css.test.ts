import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readStylesheet } from '../../src/engine/extract/css.ts';

/** Each rule, with the one URL that it loads, if any. */
const RULES = [
  ['a{color:rgb(0 0 0 / 50%)}'],
  ['a::after{content:"} url(no.png)"}'],
  ["a::after{content:'\\f101\\'}'}"],
  ['/* } url(no.png) **/'],
  ['.w-1\\/2\\}{width:50%}'],
  ['@media (width > 1px){a{top:0}}'],
  ['a{background:URL(capitals.png)}', 'capitals.png'],
  ['a{background:\\75 rl(escaped.png)}', 'escaped.png'],
  ['a{top:0;/* " */background:url("after}comment.png")}', 'after}comment.png'],
  ['a{background:image-set("set.png" 1x)}', 'set.png'],
  ['@font-face{src:url(old.eot),url(face.woff2)}', 'face.woff2'],
  ['@import "more.css";', 'more.css'],
];

test('the rules that are passed over hide no URL, and move none', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...RULES), { maxLength: 8 }), (rules) => {
      const source = `${rules.map(([rule]) => rule).join('')}b{background:url(last.png)}`;
      const { references } = readStylesheet({ source, encoding: 'utf-8' });
      expect(references.map(({ url }) => url)).toEqual([...rules.flatMap(([, url]) => url ?? []), 'last.png']);
      for (const { url, offset } of references) expect(source.startsWith(url, offset)).toBe(true);
    }),
    { seed: 5, numRuns: 1000 },
  );
});
