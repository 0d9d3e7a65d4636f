import type { Report } from '../model/report.ts';

/** JSON leaves these as they are, and a terminal or a CI log would obey them. */
const STEERING = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;

export const toJson = (value: unknown): string =>
  JSON.stringify(value).replace(STEERING, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** An array with an item to a line, which suits grep and diff and is never one string. */
export function* jsonList(items: Iterable<unknown>, indent = ''): Iterable<string> {
  let before = '[';
  for (const item of items) {
    yield `${before}\n${indent}  ${toJson(item)}`;
    before = ',';
  }
  yield before === '[' ? '[]' : `\n${indent}]`;
}

export function* render(report: Report): Iterable<string> {
  let before = '{';
  for (const [key, value] of Object.entries(report)) {
    if (value === undefined) continue;
    yield `${before}\n  "${key}": `;
    yield* Array.isArray(value) ? jsonList(value, '  ') : [toJson(value)];
    before = ',';
  }
  yield '\n}\n';
}
