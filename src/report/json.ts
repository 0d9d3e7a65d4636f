import type { Report } from './types.ts';

/** An array with an item to a line, which suits grep and diff and is never one string. */
export function* jsonList(items: Iterable<unknown>, indent = ''): Iterable<string> {
  let before = '[';
  for (const item of items) {
    yield `${before}\n${indent}  ${JSON.stringify(item)}`;
    before = ',';
  }
  yield before === '[' ? '[]' : `\n${indent}]`;
}

export function* jsonReport(report: Report): Iterable<string> {
  let before = '{';
  for (const [key, value] of Object.entries(report)) {
    if (value === undefined) continue;
    yield `${before}\n  "${key}": `;
    yield* Array.isArray(value) ? jsonList(value, '  ') : [JSON.stringify(value)];
    before = ',';
  }
  yield '\n}\n';
}
