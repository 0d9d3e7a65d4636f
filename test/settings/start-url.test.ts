import { expect, test } from 'vitest';
import { parsePagesFile } from '../../src/cli/config/pages-file.ts';
import { toSeedUrl, toStartUrl } from '../../src/model/settings/start-url.ts';

test.each([
  ['pears.example', 'https://pears.example/'],
  [' Pears.example:8443/a#b ', 'https://pears.example:8443/a'],
  ['localhost:3000', 'http://localhost:3000/'],
  ['[::1]:3000/a', 'http://[::1]:3000/a'],
])('%s means %s', (typed, url) => expect(toStartUrl(typed).href).toBe(url));

test.each([
  'htp://pears.example',
  'http//pears.example',
  'https:/pears.example',
  'http://',
  'pears example',
  'pears,example',
  'ftp://ann:hunter@a.example',
])('%s is refused, without repeating a password', (typed) =>
  expect(() => toStartUrl(typed)).toThrow(/^(?!.*hunter).*(not a|no valid)/),
);

test.each([
  ['/a b', 'http://own.test:81/a%20b'],
  ['a.html', 'http://own.test:81/docs/a.html'],
  ['own.test:81/a', 'http://own.test:81/a'],
  ['www.pears.example/a', 'https://www.pears.example/a'],
])('the page %s means %s', (typed, url) => expect(toSeedUrl(typed, 'http://own.test:81/docs/')).toBe(url));

test('a pages file as people save it gives the same pages', () => {
  const saved = 'URL\r\n\r\n  /a  \r\n# later\r\n"https://own.test/b,c";;\r/café menu.html # new\n';
  expect(parsePagesFile(saved, 'pages.txt')).toEqual(['/a', 'https://own.test/b,c', '/café menu.html']);
});

test.each([
  ['/a\nPages to check', 'line 2'],
  ['/a\t200', 'line 1'],
  ['/a\n\nhtp://own.test/', 'line 3'],
  ['/caf\ufffd', 'UTF-8'],
  ['\n# none\n', 'no pages'],
])('the pages file %j is refused, naming %s', (text, cause) => expect(() => parsePagesFile(text, 'pages.txt')).toThrow(cause));
