import { expect, test } from 'vitest';
import { csvChunks } from '../../src/report/csv.ts';

const csv = (rows) => [...csvChunks(rows)].join('');

test('starts with a byte order mark, ends rows with CRLF and quotes what needs it', () => {
  expect(csv([['Blåbær', 404, null, 'a,"b"']])).toBe('\ufeffBlåbær,404,,"a,""b"""\r\n');
});

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  ['\t =1', "'=1"],
  ['a;=1+1', "a;'=1+1"],
  ['a\r\n=1', 'a =1'],
])('the cell %j is no formula', (cell, written) => {
  expect(csv([[cell]])).toBe(`\ufeff${written}\r\n`);
});

test('many rows come in many chunks, with one byte order mark', () => {
  const chunks = [...csvChunks(Array.from({ length: 1200 }, (_, n) => [n]))];
  expect(chunks.length).toBeGreaterThan(2);
  expect(chunks.join('')).toBe(`\ufeff${Array.from({ length: 1200 }, (_, n) => `${n}\r\n`).join('')}`);
});
