import { expect, test } from 'vitest';
import { parseInvocation } from '../../src/cli/flags.ts';
import { planOutputs } from '../../src/cli/output-plan.ts';

const parse = (line) => parseInvocation(line.split(' '));

test.each([
  ['a', {}],
  ['a --no-external --no-sitemap', { external: false, sitemap: false }],
  ['a --sitemap /x,y.xml --sitemap /z.xml', { sitemap: ['/x,y.xml', '/z.xml'] }],
  ['a --ignore b,c, --ignore d', { ignore: ['b', 'c', 'd'] }],
  ['a --rate 0.5 --depth 0', { rate: 0.5, depth: 0 }],
  ['--render a', { render: true }],
  ['--render auto a', { render: 'auto' }],
])('check %s', (line, flags) => {
  expect(parse(line)).toEqual({ targets: ['a'], flags, config: undefined });
});

function plan(line) {
  const { format, output } = parse(line).flags;
  return planOutputs(format, output)
    .map((one) => `${one.format}>${one.path}`)
    .join(' ');
}

test.each([
  ['a', 'text>-'],
  ['-f json', 'json>-'],
  ['-f json -o a.json -f html -o b.html', 'json>a.json html>b.html text>-'],
  ['-f json,html -o b.html -o a.json', 'html>b.html json>a.json text>-'],
  ['-o report.HTML -o out.sarif -o j.xml -o log.txt', 'html>report.HTML sarif>out.sarif junit>j.xml text>log.txt text>-'],
  ['-f text -f json -o a.json', 'json>a.json text>-'],
  ['-f text,json -o a', 'json>a text>-'],
  ['-f json,csv -o a -o b', 'json>a csv>b text>-'],
  ['-f json,html -o b.html', 'html>b.html json>-'],
  ['-f sarif -o out.json', 'sarif>out.json text>-'],
  ['-f github -o out.sarif', 'sarif>out.sarif github>-'],
  ['-f text,github', 'text>- github>-'],
  ['-f json -o /dev/stdout -o b.html', 'json>- html>b.html'],
  ['-f json -o /dev/null', 'json>/dev/null text>-'],
])('%s gives %s', (line, expected) => {
  expect(plan(line)).toBe(expected);
});

test.each([
  ['-f json,csv', 'cannot share stdout'],
  ['-f json,csv -o a', 'Cannot tell which of json, csv goes to a'],
  ['-o report', 'Cannot tell the format of report'],
  ['-f json -o report.html', '-f json does not fit report.html'],
  ['-o a.json -o a.json', 'Two reports cannot both go to a.json'],
])('%s is refused as ambiguous', (line, cause) => {
  expect(() => plan(line)).toThrow(cause);
});
